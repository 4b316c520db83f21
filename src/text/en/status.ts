import { type Inline, rich, type Span } from "../rich.js";
import { capitalised, counted } from "./grammar.js";

interface AtStage {
  stage: string;
}

/** The card that follows a task, and the task's state wherever it is listed. */
export const status = {
  notification: ({ state }: { state: string }): string => `Task status: ${state}`,
  requester: ({ person }: { person: Inline }): Span[] => rich`For ${person}`,
  pausedBy: ({ by }: { by: Inline }): Span[] => rich`Paused by ${by}`,
  stage: ({ stage }: AtStage): string => capitalised(stage),
  onlyStage: ({ stage }: { stage: Inline }): Span[] => rich`Stage: ${stage}`,
  spent: ({ spent, budget }: { spent: string; budget: string }): string => `Spent ${spent} of ${budget}`,
  nothingSpent: "Nothing spent yet",
  taskId: ({ id }: { id: string }): string => `Task ${id}`,
  tooManySteps: "There are more steps than fit here. The plan in this thread has them all.",

  // A task's state
  reading: "Reading the request",
  answering: "Working out an answer",
  preparing: "Preparing the repository",
  planning: ({ stage }: AtStage): string => `Planning the ${stage} stage`,
  working: ({ stage, done, steps }: AtStage & { done: number; steps: number }): string =>
    `Working on ${stage}: ${done} of ${counted(steps, "step")} done`,
  testing: "Running the tests",
  atGate: ({ stage }: AtStage): string => `At the ${stage} gate`,
  assessing: "Checking the result against its criteria",
  acting: "Running an approved action",
  ended: { accepted: "Accepted", answered: "Answered, unreviewed", cancelled: "Cancelled" },
  paused: {
    asked: "Paused",
    expired: "Paused, because nobody decided in time",
    threadLost: "Paused, because the thread cannot be reached",
  },
  waiting: ({ awaited, others }: { awaited: string; others: number }): string =>
    `Waiting for ${awaited}${others > 0 ? `, and ${others} more` : ""}`,
};

/** What a task waits for, as a noun phrase. */
export const awaited = {
  answers: ({ count }: { count: number }): string => (count === 1 ? "an answer" : "answers"),
  repository: "a choice of repository",
  planApproval: ({ stage }: AtStage): string => `approval of the ${stage} plan`,
  planEdits: ({ stage }: AtStage): string => `edits to the ${stage} plan`,
  fork: "leave to run a fork's code",
  feedback: "a decision on the pull request's feedback",
  review: "a decision on posting the review",
  risky: "approval of a risky step",
  call: "approval of a call to a connection",
  fault: "a retry after a failure",
  budget: "more budget",
  limit: "leave to continue past a limit",
  noPlan: "a decision on the planner's finding",
  diagnosis: "a decision on a stuck step",
  gate: ({ stage }: AtStage): string => `a decision at the ${stage} gate`,
  result: "acceptance of the result",
  pullRequest: "approval of the pull request",
  action: "approval of an action",
};
