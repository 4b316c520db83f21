import type { Catalog } from "../../text/en/index.js";
import { catalogFor } from "../../text/languages.js";
import type { Choice, SubjectOf } from "../hold.js";
import type { Brief } from "../intake/brief.js";
import { grantedBudget } from "../kernel/budget.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import { atLeast, fits, plus } from "../kernel/spend.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import { stageEstimate } from "../plan/estimate.js";
import { fullSize } from "../plan/size.js";
import { minuteMs } from "../policy.js";
import type { FeedbackEntry } from "./feedback.js";
import { locate } from "./start.js";

/** Feedback waits until the task is at rest, and is then proposed as one follow-up. */
export function advanceFeedback(d: Decision): void {
  const { task, policy } = d;
  const { following } = task.git;
  if (!following || following.standingBack || following.waiting.length === 0) return;
  if (task.effects.length > 0 || holdsOf(task, "feedback").length > 0) return;
  const estimate = stageEstimate(policy, 1);
  const subject: SubjectOf<"feedback"> = {
    kind: "feedback",
    pullRequest: following.number,
    url: following.url,
    feedback: [...following.waiting],
    estimate,
    budget: grantedBudget(task, policy.limits, estimate),
    rounds: policy.limits.feedbackRounds,
  };
  const hold = openHold(d, subject, ["approve", "approveAll", "skip"]);
  const { inAdvance } = following;
  // Approval in advance grants no more money.
  if (!inAdvance || inAdvance.roundsLeft === 0 || !fits(plus(task.spent, estimate), task.budget)) return;
  inAdvance.roundsLeft -= 1;
  closeHold(d, hold, { how: "inAdvance", by: inAdvance.by });
  beginRound(d, subject, inAdvance.by);
}

export function feedbackChosen(
  d: Decision,
  subject: SubjectOf<"feedback">,
  { name }: Choice,
  by: string,
): void {
  const following = sure(d.task.git.following, "a pull request to follow");
  following.waiting = [];
  if (name === "skip") return;
  if (name === "approveAll") following.inAdvance = { by, roundsLeft: subject.rounds };
  d.task.budget = atLeast(d.task.budget, subject.budget);
  beginRound(d, subject, by);
}

/** The words of a comment or a log stay out of the brief, which binds models. They get those as material. */
function criterionFor({ kind, from, where }: FeedbackEntry, number: number, { github }: Catalog): string {
  return (kind === "comment" ? github.commentCriterion : github.failureCriterion)({ number, from, where });
}

/** Code writes this brief, and approving the feedback approves its plan. */
function beginRound(d: Decision, { feedback, pullRequest }: SubjectOf<"feedback">, by: string): void {
  const { task, policy } = d;
  const { repository } = sure(task.base, "a repository");
  const t = catalogFor(task.language);
  const goal = t.github.roundGoal({ number: pullRequest });
  const brief: Brief = {
    title: t.github.roundTitle({ number: pullRequest }),
    language: "that of the request",
    goal,
    constraints: [],
    criteria: feedback.map((entry, i) => criterionFor(entry, i + 1, t)),
    assumptions: [],
    outOfReach: [],
    result: "code",
    formats: [],
    usesRepository: true,
    repository,
    startFrom: "",
    purpose: "change",
    otherRepositories: [],
    schedule: "",
    sandbox: "any",
    actions: [],
    route: [{ stage: "build", goal, steps: 1 }],
  };
  const firstStage = task.closed.length;
  task.title = brief.title;
  task.brief = {
    size: fullSize,
    plan: null,
    timing: null,
    ref: storeBlob(d, brief),
    criteria: feedback.length,
    result: "code",
    formats: [],
    actions: [],
    startFrom: "",
    purpose: "change",
    firstStage,
    approved: true,
  };
  task.route = [...task.route.slice(0, firstStage), { name: "build", goal: storeBlob(d, goal), steps: 1 }];
  task.approvedAllBy = by;
  task.clock.allowanceMs = task.clock.workedMs + policy.limits.taskMinutes * minuteMs;
  task.git.answering = feedback;
  sure(task.git.following, "a pull request to follow").waiting = [];
  locate(d, repository, "feedback", null);
}
