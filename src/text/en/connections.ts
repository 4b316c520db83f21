import { bold, rich, type Span } from "../rich.js";

/** A team's own tools: who may use them, and the calls that wait for approval. */
export const connections = {
  mayUse: ({ names }: { names: string[] }): Span[] => rich`${bold("May use: ")}${names.join(", ")}`,
  notUsable: ({ name, allowed }: { name: string; allowed: string[] }): string =>
    `uses “${name}”, which is not on in this channel. It may use: ${allowed.join(", ") || "nothing"}`,
};
