import { z } from "zod";
import { Place } from "./branches/place.js";
import { refTo } from "./kernel/ref.js";

/** What an answer is told of a commit that people named. Each text is bounded. */
export const Overview = z.object({
  /** The instruction files of the configured base, or "". */
  instructions: z.string(),
  /** A pull request's title and description, or "". */
  description: z.string(),
  /** The commit at which it branched off, and its changes since. Null if it has none of its own. */
  changes: z.object({ since: z.string(), diff: z.string(), isWhole: z.boolean() }).nullable(),
});
export type Overview = z.infer<typeof Overview>;

/** A commit that one job reads, which the task has not taken as its base. */
export const Browsed = z.object({
  repository: z.string(),
  commit: z.string(),
  /** What people called it, and what was found. Without this, it is the head of the configured base. */
  named: z.object({ name: z.string(), place: Place, overview: refTo<Overview>() }).optional(),
});
export type Browsed = z.infer<typeof Browsed>;

/** The outcome of looking for the commit that a question names. */
export type Sought =
  | { browsed: Browsed }
  /** `repository` is null if the channel has several, and nobody has said which. */
  | { repository: string | null; similar: string[] };
