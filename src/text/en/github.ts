import { bold, code, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Numbered {
  number: number;
}
interface Said {
  said: string;
}
interface OnBranch {
  branch: string;
}
interface Place {
  repository: string;
  commit: string;
  branch: string | null;
  pullRequest: number | null;
  foreign: boolean;
}
interface FeedbackLine extends Numbered {
  from: string;
  where: string;
}

const verdicts = {
  met: "Dealt with",
  unmet: "Not dealt with",
  unverified: "Could not be verified as dealt with",
  later: "Not judged yet",
};

/** Branches, pull requests and CI. */
export const github = {
  // Why GitHub could not be used
  rateLimited: "GitHub's rate limit has been reached. It lifts by itself.",
  unreachable: ({ said }: Said): string =>
    `GitHub could not be reached (${said}). Check the network and GITHUB_API_URL.`,
  badCredentials: ({ said }: Said): string =>
    `GitHub did not accept Tiller's sign-in (${said}). Check GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.`,
  notPermitted: ({ repository, said, needs }: Said & { repository: string; needs: string }): string =>
    `GitHub refused a request about ${repository} (${said})${needs && `, which needs the permission ${needs}`}. Run tiller doctor to see what the token or App lacks.`,
  refused: ({ said }: Said): string => `GitHub refused the request (${said}).`,
  notInstalled: ({ repository }: { repository: string }): string =>
    `The GitHub App is not installed on ${repository}. Install it there, from the App's settings on GitHub.`,
  notSignedIn:
    "Set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY, so that Tiller can write to GitHub.",
  notOnGitHub: ({ repository }: { repository: string }): string =>
    `Set repositories.${repository}.github in tiller.yml to owner/name to work with pull requests.`,

  // Where a task starts
  workingOn: ({ repository, commit, branch, pullRequest, foreign }: Place): Span[] =>
    rich`On ${code(repository)} at ${code(commit)}${branch === null ? "" : rich`, branch ${code(branch)}`}${pullRequest === null ? "" : `, pull request #${pullRequest}`}${foreign ? ", from a fork" : ""}`,
  locating: "Finding the commit to work on",
  notFound: ({ name, repository }: { name: string; repository: string }): string =>
    `${repository} has no branch, commit or pull request "${name}". Has it been pushed? Which one should Tiller start from?`,
  noPullRequest: ({ name }: { name: string }): string =>
    `There is no open pull request for "${name}". Which pull request should Tiller review?`,
  noRepository:
    "This channel has no repository, so there is no branch or pull request to work on. Whoever runs Tiller can grant one in tiller.yml.",
  assumeBase: "Start from the repository's base branch.",
  nameThePullRequest: "A review needs the pull request in `startFrom`. If nobody has named one, ask which.",
  reviewElsewhere: "This thread's task has made changes of its own. Ask for the review in a new thread.",
  oneRepository: ({ others }: { others: string[] }): string =>
    `A task changes one repository, so this one will not change ${others.join(" or ")}. Ask for that in a thread of its own.`,
  forkTitle: "Run code from a fork?",
  forkAsk: "please look at its changes, and approve only if you trust them.",
  forkEffect: ({ repository, commit }: { repository: string; commit: string }): Span[] =>
    rich`The commit ${code(commit)} is on no branch of ${code(repository)}, so anyone may have written it. Approving runs its setup, with the network that setup has, and its checks, in the sandbox.`,
  forkNote: "This covers that commit alone. Tiller never pushes to a fork: a change is delivered as a patch.",

  // Pushing
  openEffect: ({ branch, against }: OnBranch & { against: string | null }): Span[] =>
    rich`Pushes the branch ${code(branch)}, and opens a draft pull request against ${against === null ? "the base branch" : code(against)}.`,
  pushEffect: ({
    branch,
    pullRequest,
    replies,
  }: OnBranch & { pullRequest: number; replies: number }): Span[] =>
    rich`Pushes one commit to ${code(branch)}, and adds this evidence to the description of pull request #${pullRequest}.${replies > 0 ? ` Replies to ${counted(replies, "review comment")}, each with its criterion's evidence.` : ""} If the branch has moved, Tiller merges, checks and asks again.`,
  repliesEffect: ({ pullRequest, replies }: { pullRequest: number; replies: number }): string =>
    `Pushes nothing, since no file changed. Adds this evidence to the description of pull request #${pullRequest}, and replies to ${counted(replies, "review comment")}.`,
  pushTitle: "Push to a pull request",
  pushAsk: "please approve the push, or skip it.",
  opened: ({ number }: Numbered): string => `Opened draft pull request #${number}.`,
  pushed: ({
    commit,
    branch,
    number,
    replies,
  }: Numbered & OnBranch & { commit: string; replies: number }): string =>
    `${branch} of pull request #${number} has the commit ${commit}.${replies > 0 ? ` Replied to ${counted(replies, "comment")}.` : ""}`,
  movedOn: ({ branch }: OnBranch): string =>
    `${branch} or its pull request has changed since these files were checked, so nothing was pushed.`,
  checkingAgain: ({ why }: { why: string }): string =>
    `${why} Tiller will merge, run the checks, and ask again.`,
  conflicts: ({ paths }: { paths: string[] }): string =>
    `The work conflicts with what people pushed, in ${paths.join(", ")}. The next plan has to resolve that.`,
  resolveGoal: "Resolve the conflicts with what people pushed, keeping what both sides meant.",
  recheckGoal: "Check the accepted work together with what people pushed.",
  isBaseBranch: ({ branch }: OnBranch): string =>
    `${branch} is the base branch, which Tiller never pushes to.`,
  nothingToPush: "The task changed no code or tests, so there is nothing to open a pull request for.",
  pushRefused: ({ branch, said }: OnBranch & Said): string =>
    `${branch} could not be pushed (${said}). Run tiller doctor to see whether the token or App may write contents and workflows.`,
  pushedButNotDone: ({ branch, cause }: OnBranch & { cause: string }): string =>
    `${branch} was pushed, but its pull request is not up to date. ${cause} Approving again repeats nothing.`,
  cannotMerge: ({ said }: Said): string =>
    `The work could not be merged with the branch (${said}). That takes git 2.38 or later.`,
  wouldRun: ({ command }: { command: string }): string =>
    `Nothing was run, because this is a rehearsal. Tiller would have run: ${command}`,
  wouldPush: ({ branch, title, opens }: OnBranch & { title: string; opens: boolean }): string =>
    `Nothing was run, because this is a rehearsal. Tiller would have pushed ${branch}${opens ? ` and opened the draft pull request "${title}"` : ""}.`,
  wouldReview: ({ number }: Numbered): string =>
    `Nothing was run, because this is a rehearsal. Tiller would have posted the review on pull request #${number}.`,

  // CI
  stillRed: ({ command }: { command: string }): string =>
    `This task is to repair CI, and ${command} still fails.`,
  notReproduced: "No check fails on the commit that CI failed on, so nothing shows that this repairs CI.",
  ciNotRun: "CI had not run on these files when this was written. It rests on the checks that Tiller ran.",
  noFailedJobs: ({ commit }: { commit: string }): string =>
    `Tiller found no failed CI job for ${commit}; with a fine-grained token, it cannot see other apps' check runs. It goes by the repository's checks and what the thread says.`,

  // Following a pull request
  merged: ({ number }: Numbered): string => `Pull request #${number} was merged.`,
  closed: ({ number }: Numbered): string => `Pull request #${number} was closed without being merged.`,
  followedEnough: ({ number }: Numbered): string =>
    `Tiller has stopped following pull request #${number}. Mention it here with anything more to change.`,
  standingBack: ({ number }: Numbered): string =>
    `Someone has pushed to pull request #${number}, so Tiller stands back and proposes nothing. Mention it here with a change, and it carries on from their commit.`,
  failsOnBase: ({ number, job }: Numbered & { job: string }): string =>
    `The CI job "${job}" fails on pull request #${number}, and on its base branch too, so Tiller leaves it alone.`,
  news: "There is news about this task's repository.",
  feedbackTitle: ({ pullRequest }: { pullRequest: number }): string =>
    `Feedback on pull request #${pullRequest}`,
  feedbackAsk: "please approve a follow-up with each of these as a criterion, or skip them.",
  feedback: {
    comment: ({ number, from, where }: FeedbackLine): Span[] =>
      rich`${bold(`${number}. ${from} commented`)}${where && rich` on ${code(where)}`}`,
    failure: ({ number, from }: FeedbackLine): Span[] => rich`${bold(`${number}. CI failed: `)}${code(from)}`,
  },
  feedbackCost: ({ estimate, budget }: { estimate: string; budget: string }): Span[] =>
    rich`${bold("Estimate: ")}${estimate}. ${bold("Budget that Approve grants: ")}${budget}`,
  feedbackNote: ({ rounds }: { rounds: number }): string =>
    `Approving starts the work, with no further approval of its plan. “Approve later rounds too” covers the next ${counted(rounds, "round")} of feedback, within this budget. Every push waits for your click.`,
  nothingChanged: "No file of the pull request changed, so nothing shows that a comment was dealt with.",
  neverPushed: ({ path }: { path: string }): string =>
    `${path} would go to the thread, and not into the pull request. Give it to a role that writes code.`,
  approveRounds: "Approve later rounds too",
  approvedRounds: ({ by }: { by: Span }): Span[] => rich`${by} approved this, and later rounds of feedback.`,

  // The brief of a round of feedback, which code writes
  roundTitle: ({ number }: Numbered): string => `Deal with the feedback on #${number}`,
  roundGoal: ({ number }: Numbered): string =>
    `Deal with the feedback on pull request #${number}, and change nothing else.`,
  commentCriterion: ({ number, from, where }: FeedbackLine): string =>
    `Feedback ${number}, the review comment by ${from}${where && ` on ${JSON.stringify(where)}`}, is dealt with.`,
  failureCriterion: ({ number, from }: FeedbackLine): string =>
    `Feedback ${number}, the failure of the CI job ${JSON.stringify(from)}, is reproduced by a check, which now passes.`,

  // Reviewing a pull request
  reviewDone: "Pull request reviewed",
  reviewing: "Reviewing the pull request",
  misplaced: ({ number }: Numbered): string =>
    `Finding ${number} is not at a numbered line of the diff that holds its quote. Correct its path, line and quote.`,
  tooManyFindings: ({ maxFindings }: { maxFindings: number }): string =>
    `Give the worst ${maxFindings} findings at most.`,
  reviewTitle: ({ pullRequest, findings }: { pullRequest: number; findings: number }): string =>
    `Review of pull request #${pullRequest}: ${counted(findings, "finding")}`,
  reviewAsk: "please post it on GitHub, or skip that.",
  postReview: "Post the review",
  reviewed: ({ commit }: { commit: string }): Span[] => rich`${bold("Reviewed: ")}${code(commit)}`,
  notShown: "Not shown",
  noChecks: "The repository has no checks, so none was run.",
  leftOut: ({ files }: { files: number }): string =>
    `The checks ran without ${counted(files, "changed file")}: links, submodules, files over 5 MB, or any past the first 500.`,
  dropped: ({ findings }: { findings: number }): string =>
    `Left out ${counted(findings, "finding")} about a line that is not in the diff.`,
  finding: ({ severity, place }: { severity: string; place: string }): Span[] =>
    rich`${code(place)} · ${bold(severity)}`,
  shownByTest: ({ path, command, failed }: { path: string; command: string; failed: string[] }): Span[] =>
    rich`${bold("Shown by a test. ")}With ${code(path)} added, ${code(command)} fails: ${failed.join(", ")}`,
  notShownByTest: "No test shows this.",
  reviewNote:
    "Posts these findings as comments on their lines. Tiller never approves, blocks or merges a pull request.",
  reviewPosted: ({ number }: Numbered): string => `The review is on pull request #${number}.`,
  reviewEnded: ({ posted }: { posted: boolean }): string =>
    posted ? "The review is posted." : "The review was not seen to be posted.",

  /** Markdown for GitHub. What models wrote follows each of these in a fence. */
  posted: {
    verdict: ({ status, comment }: { status: keyof typeof verdicts; comment: string | null }): string =>
      `**${verdicts[status]}**${comment === null ? "" : `: ${comment}`}`,
    asOf: ({ commit }: { commit: string }): string => `As of ${commit}:`,
    followUp: "Follow-up",
    checks: "Checks that Tiller ran:",
    review: "Written by Tiller's models, and posted by a person in Slack.",
    test: "Tiller added this test to the pull request's head, and saw it fail:",
  },
};
