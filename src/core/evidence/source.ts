import { z } from "zod";
import { BytesRef, type Ref, refTo } from "../kernel/ref.js";

/** Something from outside the workspace that a task has seen, kept as it was for quotations to be checked against. */
export const Source = z.object({
  /** A `hit` is an address that a search returned. It may be fetched, and has no text until then. */
  kind: z.enum(["page", "message", "result", "hit"]),
  /** What a footnote calls it: an address, or for a tool's result its connection. */
  name: z.string(),
  /** For a message, its author. */
  title: z.string(),
  text: BytesRef.nullable(),
  readAtMs: z.number(),
});
export type Source = z.infer<typeof Source>;

export const SourcesRef = refTo<Source[]>();

/** A batch of tools stores one list of all that it knew and read. That takes the place of the lists that it knew. */
export interface SourcesRead {
  list: Ref<Source[]>;
  replaces: Ref<Source[]>[];
}

export function withSourcesRead(lists: Ref<Source[]>[], { list, replaces }: SourcesRead): Ref<Source[]>[] {
  return [...lists.filter((ref) => ref !== list && !replaces.includes(ref)), list];
}
