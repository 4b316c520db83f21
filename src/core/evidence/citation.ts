import { z } from "zod";
import { sentence, type Text } from "../../text/sentence.js";

/** Where code found a quotation. */
export const Origin = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path: z.string(), line: z.number() }),
  z.object({ kind: z.literal("message"), author: z.string(), url: z.string() }),
  z.object({ kind: z.literal("page"), url: z.string(), readAtMs: z.number() }),
  /** Of a tool of the connection `name`. */
  z.object({ kind: z.literal("result"), name: z.string(), readAtMs: z.number() }),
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

/** One in a document that the task wrote. */
export const DocumentCitation = Citation.extend({
  path: z.string(),
  /** The quotation with the source's words around it, for the reviewer. */
  passage: z.string(),
  /** Whether there is such a source at all. */
  isRead: z.boolean(),
  /** False if it gives code nothing to look up, as with a remark or a book's title. `source` is then all of it. */
  isCheckable: z.boolean().default(true),
});
export type DocumentCitation = z.infer<typeof DocumentCitation>;

/** Null once code has found the quotation. One that cannot be checked may be a mere remark, so it is only listed. */
export function citationProblem({
  number,
  source,
  quote,
  found,
  isRead,
  isCheckable,
}: DocumentCitation): Text | null {
  if (found !== null || !isCheckable) return null;
  if (!isRead) return sentence("web.unknownSource", { number, source });
  return quote === ""
    ? sentence("web.noQuotation", { number, source })
    : sentence("web.misquoted", { number, source, quote });
}

export const CitedText = z.object({ text: z.string(), citations: z.array(Citation) });
export type CitedText = z.infer<typeof CitedText>;
