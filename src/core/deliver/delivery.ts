import { z } from "zod";
import type { PullRequestReview } from "../branches/critique.js";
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

const PushTarget = z.discriminatedUnion("kind", [
  /** A branch of the task's own, and a pull request for it. Null is against the configured base. */
  z.object({ kind: z.literal("open"), branch: z.string(), against: z.string().nullable() }),
  /** The branch of an open pull request, where `replies` review comments are then answered. */
  z.object({ kind: z.literal("push"), branch: z.string(), pullRequest: z.number(), replies: z.number() }),
]);
export type PushTarget = z.infer<typeof PushTarget>;

const ReviewTarget = z.object({
  kind: z.literal("review"),
  pullRequest: z.number(),
  commit: z.string(),
  review: refTo<PullRequestReview>(),
});
export type ReviewTarget = z.infer<typeof ReviewTarget>;

/** Exactly what an approval covers: an operator's command, or with a null command a change on GitHub. */
export const Action = z.object({
  name: z.string(),
  command: z.string().nullable(),
  repository: z.string(),
  tree: TreeRef,
  /** Null with a null command is the task's first pull request, against the configured base. */
  target: z.union([PushTarget, ReviewTarget]).nullable().default(null),
});
export type Action = z.infer<typeof Action>;
