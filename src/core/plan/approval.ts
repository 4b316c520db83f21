import { newAllowance } from "./allowances.js";
import {
  clip,
  constrain,
  type Decision,
  storeBlob,
  openStage,
  type Refusal,
  sure,
} from "../kernel/decision.js";
import { logDecision } from "./decision-log.js";
import { outdateWork } from "../kernel/scheduling.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import type { Choice, ChoiceName, Hold, SubjectOf } from "../hold.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import { returnToIntake } from "../intake/request.js";
import { estimateRemainder, grantedBudget, stageEstimate } from "../kernel/budget.js";
import { type PlanRecord, planProblems, type StepSpec } from "./plan.js";
import type { Policy } from "../policy.js";
import type { Ref } from "../kernel/ref.js";
import { atLeast } from "../kernel/spend.js";
import type { PlanCause } from "./stage.js";
import type { Step } from "../step/step.js";
import type { Task } from "../task.js";

export function enterStage(d: Decision): void {
  const { task } = d;
  task.phase = { name: "staged" };
  task.stage = {
    phase: { name: "planning", cause: "entered" },
    plan: null,
    version: 0,
    rejections: 0,
    steps: [],
    minScore: 0,
    bugs: [],
    log: { checkpoint: [], entries: [], folded: null },
    redGate: null,
    changing: null,
    workedMs: 0,
    allowance: newAllowance(d.policy.limits),
    before: task.set,
    spentBefore: task.spent,
  };
}

/** Starts on a new brief's route. A stage that is open becomes its first, so that no gate is passed by. */
export function planRoute(d: Decision): void {
  const { stage } = d.task;
  if (!stage) return enterStage(d);
  d.task.phase = { name: "staged" };
  replan(d, stage.phase.name === "planning" ? stage.phase.cause : "steered");
}

/** Voids all of the stage but its passed steps. The gate before it can still be sent back. */
export function replan(d: Decision, cause: PlanCause): void {
  const { task } = d;
  const stage = openStage(task);
  outdateWork(
    d,
    ({ subject }) => subject.kind === "greenGate" && subject.stages.length <= task.closed.length,
  );
  if (cause === "stuck" || cause === "redGate") task.mayReuse = false;
  stage.phase = { name: "planning", cause };
  stage.steps = stage.steps.filter(({ state }) => state.phase === "passed");
  stage.bugs = [];
  stage.changing = null;
}

export function toStep(spec: StepSpec, ref: Ref, origin: Step["origin"]): Step {
  const flags: Step["flags"] = [];
  if (spec.critical || spec.deliver || spec.serves.length > 0) flags.push("critical");
  if (spec.risky) flags.push("risky");
  if (spec.secondReview) flags.push("secondReview");
  return {
    id: spec.id,
    title: clip(spec.title, 80),
    role: spec.role,
    spec: ref,
    origin,
    needs: [...new Set(spec.needs)],
    criteria: spec.criteria.length,
    delivers: spec.deliver ? spec.outputs : [],
    flags,
    gaps: 0,
    state: { phase: "waiting", draft: null },
  };
}

/** What is wrong with these steps as an addition to the open stage. It only reads, so a modal can ask first. */
export function stepProblems(task: Task, policy: Policy, steps: StepSpec[], existing: string[]): string[] {
  return planProblems(steps, { policy, existing, kept: openStage(task).steps.map(({ id }) => id) });
}

export function planned(d: Decision, plan: PlanRecord): Fault | void {
  const { task } = d;
  const problems = stepProblems(task, d.policy, plan.steps, plan.existing);
  if (!(plan.minScore >= 0 && plan.minScore <= 100)) problems.push("minScore must be from 0 to 100.");
  if (problems.length > 0) return invalid(problems);

  const stage = openStage(task);
  const inAdvance = stage.version === 0 && task.brief?.approved ? task.approvedAllBy : null;
  logDecision(d, `Proposed plan ${stage.version + 1}: ${plan.summary}`);
  const hold = propose(d, plan);
  if (inAdvance === null) return;
  closeHold(d, hold, { how: "inAdvance", by: inAdvance });
  approve(d, null);
}

function propose(d: Decision, plan: PlanRecord): Hold {
  const { task, policy } = d;
  const stage = openStage(task);
  const brief = sure(task.brief, "a brief");
  const ref = storeBlob(d, plan);
  const estimate = estimateRemainder(task, policy, plan.steps.length);
  const subject: SubjectOf<"plan"> = {
    kind: "plan",
    stages: task.route.map(({ name }) => name),
    stage: task.closed.length,
    version: stage.version + 1,
    plan: ref,
    previous: stage.plan,
    kept: stage.steps.map(({ id, title }) => ({ id, title })),
    estimate: stageEstimate(policy, plan.steps.length),
    grant: brief.approved
      ? null
      : {
          brief: brief.ref,
          repository: task.base?.repository ?? null,
          estimate,
          budget: grantedBudget(task, policy.limits, estimate),
        },
    passesGate: holdsOf(task, "greenGate")[0]?.subject.stages.at(-1) ?? null,
  };
  stage.plan = ref;
  stage.version += 1;
  stage.phase = {
    name: "proposed",
    steps: plan.steps.map((spec) => toStep(spec, ref, "plan")),
    minScore: plan.minScore,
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
  subject: SubjectOf<"plan">,
  choice: Choice,
  by: string,
): Refusal | void {
  if (choice.name === "reject") return reject(d, subject, choice.reason, by);
  if (choice.name === "edit") return edit(d, choice.steps, choice.existing);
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
  constrain(d, { source: "rejection", about: "", text: reason, by });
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

function edit(d: Decision, steps: StepSpec[], existing: string[]): Refusal | void {
  const { phase } = openStage(d.task);
  const problems = stepProblems(d.task, d.policy, steps, existing);
  if (problems.length > 0) return { reason: "invalid", problems };
  logDecision(d, `A person edited the steps to: ${steps.map(({ id }) => id).join(", ")}`);
  const minScore = phase.name === "proposed" ? phase.minScore : 0;
  propose(d, { summary: "", steps, risks: [], minScore, existing, lessons: [] });
}
