import { sentence } from "../../text/sentence.js";
import type { Choice, ChoiceName, Hold, SubjectOf } from "../hold.js";
import { grantedBudget } from "../kernel/budget.js";
import { type Decision, type Refusal, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { atLeast, minus, type Spend } from "../kernel/spend.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import { approveSchedule, capFor } from "../schedule/proposal.js";
import { standingApprover } from "../schedule/run.js";
import { openStage } from "../task.js";
import { constrain } from "../thread/constraints.js";
import { checkEarlierWork } from "../thread/recheck.js";
import { logDecision } from "./decision-log.js";
import { estimateRemainder, stageEstimate } from "./estimate.js";
import { isGrantedInAdvance } from "./grant.js";
import { stepProblems, toStep } from "./new-steps.js";
import type { PlanRecord } from "./plan.js";
import { replan, returnToIntake } from "./replan.js";
import { isSmall, raiseSize } from "./rigour.js";

export function planned(d: Decision, plan: PlanRecord): Fault | void {
  const { task } = d;
  const problems = stepProblems(task, d.policy, plan.steps, plan.existing);
  if (!(plan.minScore >= 0 && plan.minScore <= 100)) problems.push(sentence("rules.minScoreRange"));
  if (problems.length > 0) return invalid(problems);

  const stage = openStage(task);
  raiseSize(d, "replanned");
  const inAdvance = stage.version === 0 && task.brief?.approved ? task.approvedAllBy : null;
  logDecision(d, `Proposed plan ${stage.version + 1}: ${plan.summary}`);
  const hold = propose(d, plan);
  const proposed = stage.phase.name === "proposed" ? stage.phase.steps : [];
  // The result says nothing of a test that its plan named as changing, so a person must have seen that plan.
  const letsTestsGo = plan.steps.some(({ tests }) => tests.changing.length > 0);
  if (inAdvance === null || letsTestsGo || !isGrantedInAdvance(d, proposed)) return;
  closeHold(d, hold, { how: "inAdvance", by: inAdvance });
  approve(d, null);
}

/** A step of intake's that does not hold up goes to the planner, which has the repository's survey. */
export function smallTaskPlanned(d: Decision, plan: PlanRecord): void {
  const { task } = d;
  sure(task.brief, "a brief").plan = null;
  if (stepProblems(task, d.policy, plan.steps, plan.existing).length > 0) return raiseSize(d, "replanned");
  const hold = propose(d, plan);
  const by = standingApprover(task);
  if (by === null) return;
  closeHold(d, hold, { how: "inAdvance", by });
  sure(task.brief, "a brief").approved = true;
  approve(d, null);
}

function budgetOnApproval(d: Decision, estimate: Spend): Spend {
  const { task, policy } = d;
  if (task.brief?.timing) return capFor(d, estimate);
  return standingApprover(task) === null ? grantedBudget(task, policy.limits, estimate) : task.budget;
}

function propose(d: Decision, plan: PlanRecord): Hold {
  const { task, policy } = d;
  const stage = openStage(task);
  const brief = sure(task.brief, "a brief");
  const ref = storeBlob(d, plan);
  const whole = estimateRemainder(task, policy, plan.steps.length, plan.inputTokens);
  // A small task has no planner, sceptic or acceptor to pay for.
  const estimate = isSmall(task) ? minus(whole, policy.typical.stage) : whole;
  const subject: SubjectOf<"plan"> = {
    kind: "plan",
    stages: task.route.map(({ name }) => name),
    stage: task.closed.length,
    version: stage.version + 1,
    plan: ref,
    previous: stage.plan,
    size: brief.size,
    kept: stage.steps.map(({ id, title }) => ({ id, title })),
    estimate: stageEstimate(policy, plan.steps.length, plan.inputTokens),
    grant: brief.approved
      ? null
      : {
          brief: brief.ref,
          repository: task.base?.repository ?? null,
          estimate,
          budget: budgetOnApproval(d, estimate),
        },
    passesGate: holdsOf(task, "greenGate")[0]?.subject.stages.at(-1) ?? null,
    schedule: brief.timing && { timing: brief.timing, fromMs: d.atMs, replaces: task.schedule !== null },
  };
  stage.plan = ref;
  stage.version += 1;
  stage.phase = {
    name: "proposed",
    steps: plan.steps.map((spec) => toStep(task, spec, ref, "plan")),
    minScore: plan.minScore,
    inputTokens: plan.inputTokens ?? 0,
  };

  const choices: (ChoiceName | false)[] = [
    "approve",
    task.route.length > task.closed.length + 1 && "approveAll",
    stage.rejections < policy.limits.rejectionsPerStage && "reject",
    "edit",
    "cancel",
  ];
  return openHold(
    d,
    subject,
    choices.filter((choice) => choice !== false),
  );
}

export function planChosen(
  d: Decision,
  holdId: number,
  subject: SubjectOf<"plan">,
  choice: Choice,
  by: string,
): Refusal | void {
  if (choice.name === "reject") return reject(d, subject, choice.reason, by);
  if (choice.name === "edit") return edit(d, choice);
  if (subject.schedule) return approveSchedule(d, holdId, subject, by);
  if (choice.name === "approveAll") d.task.approvedAllBy = by;
  approve(d, subject.grant);
}

function approve(d: Decision, grant: SubjectOf<"plan">["grant"]): void {
  const { task } = d;
  const stage = openStage(task);
  if (stage.phase.name !== "proposed") throw new Error("Only a proposed plan can be approved.");
  if (grant) {
    sure(task.brief, "a brief").approved = true;
    task.budget = atLeast(task.budget, grant.budget);
  }
  for (const gate of holdsOf(task, "greenGate")) closeHold(d, gate, { how: "done" });
  stage.steps.push(...stage.phase.steps);
  stage.minScore = stage.phase.minScore;
  stage.allowance.steps = Math.max(stage.allowance.steps, stage.steps.length);
  stage.phase = { name: "working" };
}

function reject(d: Decision, subject: SubjectOf<"plan">, reason: string, by: string): void {
  const stage = openStage(d.task);
  checkEarlierWork(d, constrain(d, { source: "rejection", about: "", text: reason, by }));
  logDecision(d, `Plan ${stage.version} was rejected: ${reason}`);
  d.task.approvedAllBy = null;
  stage.rejections += 1;
  if (stage.rejections >= d.policy.limits.rejectionsPerStage) {
    openHold(d, { ...subject, previous: null }, ["edit", "cancel"]);
    return;
  }
  replan(d, "rejected");
  // The first card also shows the brief and the route, and the reason may be about those.
  if (subject.grant) returnToIntake(d);
}

function edit(
  d: Decision,
  { steps, existing, unchanged }: Extract<Choice, { name: "edit" }>,
): Refusal | void {
  const { phase } = openStage(d.task);
  const problems = stepProblems(d.task, d.policy, steps, existing);
  if (problems.length > 0) return { reason: "invalid", problems };
  raiseSize(d, "replanned");
  logDecision(d, `A person edited the steps to: ${steps.map(({ id }) => id).join(", ")}`);
  const { minScore, inputTokens } = phase.name === "proposed" ? phase : { minScore: 0, inputTokens: 0 };
  propose(d, { summary: "", risks: [], lessons: [], ...unchanged, steps, minScore, existing, inputTokens });
}
