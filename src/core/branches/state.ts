import { z } from "zod";
import { TreeRef } from "../step/tree.js";
import { FeedbackEntry, Following } from "./feedback.js";
import { Place } from "./place.js";

/** Where in its repository a task stands, and what it has pushed. */
export const GitState = z.object({
  /** The branch, commit or pull request that people last named, or "". */
  asked: z.string(),
  /** Null on the configured base, when nothing else was named. */
  start: Place.nullable(),
  /** The branch that a new pull request is opened against. Null is the configured base. */
  against: z.string().nullable(),
  /** The fork's commit whose code a person has allowed to run. */
  trusted: z.string().nullable(),
  /** The last push. `tree` is the part of the working set that it carried, and null once the base holds that. */
  pushed: z.object({ commit: z.string(), tree: TreeRef, pullRequest: z.number() }).nullable(),
  /** How many closed stages have been pushed. Their work is part of any follow-up's base. */
  pushedStages: z.number().default(0),
  /** Files that could not be merged with what people pushed. No gate passes while one holds markers. */
  conflicts: z.array(z.string()),
  /** The bases that the task has left, each with the first id that was taken after it. */
  earlierBases: z.array(z.object({ commit: z.string(), untilId: z.number() })),
  /** How many pull requests the task has opened. */
  opened: z.number(),
  /** What the present brief has to put right. In a round of feedback, each is the criterion of its number. */
  answering: z.array(FeedbackEntry),
  following: Following.nullable(),
});
export type GitState = z.infer<typeof GitState>;

export const newGitState = (): GitState => ({
  asked: "",
  start: null,
  against: null,
  trusted: null,
  pushed: null,
  pushedStages: 0,
  conflicts: [],
  earlierBases: [],
  opened: 0,
  answering: [],
  following: null,
});

/** Comments that a follow-up was dealing with are proposed again if its brief is replaced. */
export function setFeedbackAside(git: GitState): void {
  git.following?.waiting.unshift(...git.answering.filter(({ kind }) => kind === "comment"));
  git.answering = [];
}
