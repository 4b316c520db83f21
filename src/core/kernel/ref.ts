import { z } from "zod";

/** Names one of a task's immutable blobs. The core passes these around and never looks inside. */
export const Ref = z.string();
export type Ref = z.infer<typeof Ref>;

/** A working set of files: what differs from the base commit. Null is the untouched base. */
export const TreeRef = Ref.nullable();
export type TreeRef = z.infer<typeof TreeRef>;
