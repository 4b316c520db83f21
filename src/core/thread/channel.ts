import { z } from "zod";

export const Channel = z.object({ id: z.string(), name: z.string(), shared: z.boolean() });
export type Channel = z.infer<typeof Channel>;
