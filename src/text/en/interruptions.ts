import { bold, code, joined, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Reached {
  reached: number;
}

const roundOutcomes = {
  passed: "passed",
  checks: "failed its checks",
  screen: "failed the screen",
  review: "failed review",
  merge: "met a merge conflict",
};

/** The cards that stop the work until a person says how to go on. */
export const interruptions = {
  repositoryTitle: "Which repository?",
  repositoryAsk: "please choose the one to work on.",
  repositories: ({ repositories }: { repositories: string[] }): Span[] =>
    rich`This channel can use ${joined(repositories.map(code), ", ")}.`,

  riskyTitle: "A risky step is next",
  ungrantedTitle: "An added step goes beyond what was approved",
  riskyAsk: "please approve it before it starts.",
  riskyNote: "“Skip” also skips the steps that depend on it, and turns the gate red.",

  faultTitle: {
    read: "Tiller could not read the thread",
    digest: "Tiller could not summarise the thread",
    intake: "Tiller could not work out the request",
    quick: "Tiller could not write the answer",
    listen: "Tiller could not read the replies",
    answer: "Tiller could not write the answer",
    replies: "Tiller could not read the replies",
    recheck: "Tiller could not check earlier work against a change",
    mention: "Tiller could not read a mention",
    smallPlan: "Tiller could not make the plan",
    prepare: "Tiller could not prepare the repository",
    locate: "Tiller could not find the branch or pull request",
    compare: "Tiller could not check the pull request",
    critique: "Tiller could not review the pull request",
    prove: "Tiller could not run the review's tests",
    plan: "Tiller could not make the plan",
    work: "Tiller could not do a step",
    check: "Tiller could not run a step's checks",
    screen: "Tiller could not screen a step",
    review: "Tiller could not review a step",
    merge: "Tiller could not merge a step",
    grow: "Tiller could not decide what a step needs",
    compensate: "Tiller could not find another way for a stuck step",
    test: "Tiller could not run the tests",
    doubt: "Tiller could not look for risks at the gate",
    assess: "Tiller could not assess the result",
    act: "Tiller could not run the action",
    call: "Tiller could not start the call, so nothing was sent",
  },
  faultAsk: "please retry or cancel. Nothing done so far is lost.",
  faultNote: "If this names a setting or an account, ask whoever runs Tiller before you retry.",

  budgetTitle: "More budget is needed",
  budgetAsk: ({ extension }: { extension: string }): string => `please extend it by ${extension}, or cancel.`,
  spent: ({ spent, budget }: { spent: string; budget: string }): Span[] =>
    rich`${bold("Spent: ")}${spent} of ${budget}`,
  extended: ({ budget }: { budget: string }): Span[] => rich`${bold("Budget once extended: ")}${budget}`,
  budgetNote: "A call starts only if the most that it could cost fits in what is left.",

  limitTitle: {
    growth: ({ reached }: Reached): string => `This stage has grown by ${counted(reached, "step")}`,
    stageTime: ({ reached }: Reached): string => `This stage has worked for ${counted(reached, "minute")}`,
    taskTime: ({ reached }: Reached): string => `This task has worked for ${counted(reached, "minute")}`,
  },
  limitAsk: "please say whether to continue.",
  limitReached:
    "That is as far as Tiller goes without asking. Any files that it has so far are in this thread.",
  limitNote: "“Continue” allows as much again.",

  stuckTitle: "A step is stuck",
  stuckAsk: "please decide how to go on.",
  brakes: {
    outOfRounds: "It used all of its rounds without passing.",
    noProgress: "Its score stopped improving.",
    sameIssues: "Rework fixed none of the issues that it was given.",
    outOfTurns:
      "Its worker used all of its turns before finishing, so its latest files are neither checked nor reviewed.",
    repeatedCall:
      "Its worker was stopped for repeating a call that kept failing, so its latest files are neither checked nor reviewed.",
    tooManyGaps: "It kept meeting gaps in what it was told.",
  },
  stuck: ({ why, bestScore }: { why: string; bestScore: number | null }): string =>
    bestScore === null
      ? `${why} No version was scored, so the latest counts as the best.`
      : `${why} The best version scored ${bestScore}.`,
  stillFailing: "What keeps failing",
  triedLast: "What was tried last",
  rounds: "Rounds",
  round: ({
    round,
    outcome,
    score,
  }: {
    round: number;
    outcome: keyof typeof roundOutcomes;
    score: number | null;
  }): string => `Round ${round} ${roundOutcomes[outcome]}${score === null ? "" : `, score ${score}`}`,
  dependants: "Skip would also skip",
  stuckNote: "Accepting the best version overrules its review, and the result will say so.",
};
