import { z } from "zod";
import { Ref, TreeRef } from "../kernel/ref.js";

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
    report: Ref.nullable(),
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
