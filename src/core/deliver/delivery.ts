import { z } from "zod";
import { CheckReport } from "../evidence/check.js";
import { refTo } from "../kernel/ref.js";
import { TreeRef } from "../step/tree.js";

/** The files that go to the thread with a card. */
export const Delivery = z.discriminatedUnion("kind", [
  /** The documents that a stage wrote. */
  z.object({ kind: z.literal("stage"), from: TreeRef, to: TreeRef }),
  z.object({
    kind: z.literal("result"),
    tree: TreeRef,
    /** With none named, every document is part of the result. */
    documents: z.array(z.string()),
    /** The `CheckReport` of the tests. */
    report: refTo<CheckReport>().nullable(),
    /** The earlier result to show the difference from. */
    changed: z.object({ from: TreeRef }).nullable(),
  }),
  /** All that has passed, and the drafts that have not. */
  z.object({
    kind: z.literal("soFar"),
    tree: TreeRef,
    drafts: z.array(z.object({ step: z.string(), base: TreeRef, tree: TreeRef })),
  }),
]);
export type Delivery = z.infer<typeof Delivery>;

/** Exactly what an approval covers. A null command is the pull request. */
export const Action = z.object({
  name: z.string(),
  command: z.string().nullable(),
  repository: z.string(),
  tree: TreeRef,
});
export type Action = z.infer<typeof Action>;
