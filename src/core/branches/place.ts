import { z } from "zod";

export const PullRequest = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  /** The branch that it asks to be merged into. */
  against: z.string(),
  /** Where its commits leave that branch, which is what its diff is taken from. */
  mergeBase: z.string(),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** What was found under the name of a branch, a commit or a pull request. */
export const Place = z.object({
  commit: z.string(),
  /** The repository's own branch that has this commit as its head. `isBase` is the configured or default one. */
  branch: z.object({ name: z.string(), isProtected: z.boolean(), isBase: z.boolean() }).nullable(),
  pullRequest: PullRequest.nullable(),
  /** The configured base branch contains the commit. */
  inBase: z.boolean(),
  /** The commit is a fork's, so anyone at all may have written it. */
  foreign: z.boolean(),
});
export type Place = z.infer<typeof Place>;

/** What the task goes on to once it is on the right commit. */
export const AfterMove = z.enum(["plan", "recheck", "feedback", "review"]);
export type AfterMove = z.infer<typeof AfterMove>;

/** Stands for the configured base branch, whatever that is called. */
export const baseBranchName = "HEAD";
