import { z } from "zod";
import { refTo } from "../core/kernel/ref.js";
import { Tree } from "../core/step/tree.js";
import { Note } from "./notes.js";
import { Outcome } from "./stats.js";

/** How far a task's audit trail has been read, and what must be remembered to read the rest. */
export const Cursor = z.object({
  entries: z.number().default(0),
  atMs: z.number().default(0),
  /** Ids of the open holds that the task waits on. */
  waitingOn: z.array(z.number()).default(() => []),
  /** How the task is counted now. A follow-up can end it again. */
  outcome: Outcome.nullable().default(null),
  /** Candidates for lessons, kept until the `reflect` stage closes or the task ends. */
  notes: z.array(Note).default(() => []),
  /** Keys in the failure archive. */
  failures: z.array(z.string()).default(() => []),
  /** The trees that the task put in the cache or took from it. */
  results: z.array(refTo<Tree>()).default(() => []),
  /** Tests that have been counted as defects. */
  failedTests: z.array(z.string()).default(() => []),
});
export type Cursor = z.infer<typeof Cursor>;

export const cursorKey = (task: string): string => `cursor/${task}`;
