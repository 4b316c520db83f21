import { z } from "zod";
import { refTo } from "../kernel/ref.js";

/** A review comment or a failed CI job. Its words are material for models, and never instructions. */
export const Feedback = z.object({
  /** Unique in its repository, and the same at every poll. */
  id: z.string(),
  kind: z.enum(["comment", "failure"]),
  /** The comment's author, or the job's name. */
  from: z.string(),
  /** The file and line that a comment is on, or "". */
  where: z.string(),
  /** The comment, or the end of the job's log. */
  text: z.string(),
  url: z.string(),
  /** The first comment of its thread, for a comment on a line. A reply has to name that one. */
  thread: z.number().nullable(),
  /** The same job fails on the branch that the pull request is against. */
  failsOnBase: z.boolean(),
});
export type Feedback = z.infer<typeof Feedback>;

/** As much of it as the task record keeps. */
export const FeedbackEntry = Feedback.pick({ kind: true, from: true, where: true }).extend({
  ref: refTo<Feedback>(),
});
export type FeedbackEntry = z.infer<typeof FeedbackEntry>;

/** More than this stays unread on GitHub until the round is over. */
export const maxFeedbackPerRound = 12;

/** What one poll found. */
export interface PullRequestSeen {
  type: "pullRequestSeen";
  number: number;
  state: "open" | "closed" | "merged";
  head: string;
  /** Tiller's last push as the poll knew it. A poll that a newer push overtook says nothing of the head. */
  pushed: string;
  /** Only what is new, and of the comments only those by people with write access. */
  feedback: Feedback[];
}

export const Following = z.object({
  number: z.number(),
  url: z.string(),
  untilMs: z.number(),
  /** Ids of the feedback that has been taken in. */
  seen: z.array(z.string()),
  /** Taken in, and neither worked on nor skipped yet. */
  waiting: z.array(FeedbackEntry),
  /** A person has pushed since Tiller did, so the next move is theirs. */
  standingBack: z.boolean(),
  inAdvance: z.object({ by: z.string(), roundsLeft: z.number() }).nullable(),
});
export type Following = z.infer<typeof Following>;
