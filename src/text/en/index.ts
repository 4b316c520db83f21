import { rules } from "./rules.js";

/** Everything that Tiller says to people, by area. Another language must have the same shape. */
export const en = { rules };

export type Catalog = typeof en;
