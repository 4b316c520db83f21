import { z } from "zod";
import { BytesRef, refTo } from "../kernel/ref.js";

/** What a role's new files count as. A change to a file of the base is code, unless a tester changes a test. */
export const FileKind = z.enum(["document", "code", "test"]);
export type FileKind = z.infer<typeof FileKind>;

/** What a `TreeRef` names, sorted by path. A null blob is a file of the base that was removed. */
export const Tree = z.array(
  z.object({ path: z.string(), blob: BytesRef.nullable(), kind: FileKind, executable: z.boolean() }),
);
export type Tree = z.infer<typeof Tree>;

/** A working set of files: what differs from the base commit. Null is the untouched base. */
export const TreeRef = refTo<Tree>().nullable();
export type TreeRef = z.infer<typeof TreeRef>;

export const Change = z.object({
  path: z.string(),
  kind: FileKind,
  status: z.enum(["added", "changed", "removed"]),
});
export type Change = z.infer<typeof Change>;
