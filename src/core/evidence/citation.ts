import { z } from "zod";

/** Where code found a quotation. */
export const Origin = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path: z.string(), line: z.number() }),
  z.object({ kind: z.literal("message"), author: z.string(), url: z.string() }),
]);
export type Origin = z.infer<typeof Origin>;

/** A claim, the source and quotation that a model gave for it, and where code found that quotation. */
export const Citation = z.object({
  /** The claim bears it in brackets, in the text that it is part of. */
  number: z.number(),
  claim: z.string(),
  /** The source as the model named it. */
  source: z.string(),
  quote: z.string(),
  /** Null if the source does not hold the quotation. */
  found: Origin.nullable(),
});
export type Citation = z.infer<typeof Citation>;

export const CitedText = z.object({ text: z.string(), citations: z.array(Citation) });
export type CitedText = z.infer<typeof CitedText>;
