import type { Decision } from "../kernel/decision.js";
import { outdateWork } from "../kernel/scheduling.js";
import { openStage } from "../task.js";
import { newAllowance } from "./allowances.js";
import type { PlanCause } from "./stage.js";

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
    notShown: [],
    lesserConflicts: [],
    beforeChanges: null,
    reviewed: null,
    workedMs: 0,
    allowance: newAllowance(d.policy.limits),
    before: task.set,
    spentBefore: task.spent,
  };
}

/** Starts on a new brief's route. A stage that is open becomes its first, so that its work still meets a gate. */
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
  // A requested change is its step's criterion. With that step gone, no review would ask for it.
  const request = stage.changing?.request;
  if (request && stage.steps.some(({ origin, state }) => origin === "change" && state.phase !== "passed"))
    task.recheck = { constraints: [request, ...(task.recheck?.constraints ?? [])], conflicts: null };
  stage.phase = { name: "planning", cause };
  stage.steps = stage.steps.filter(({ state }) => state.phase === "passed");
  stage.bugs = [];
  stage.changing = null;
}

/** Has the brief written again. What has passed stays, and nothing more runs until a new approval. */
export function returnToIntake(d: Decision): void {
  const { task } = d;
  outdateWork(d);
  task.approvedAllBy = null;
  // A task that has had a brief may not become a quick answer, which would skip its reviews and gates.
  task.phase = { name: "intake", mayBeQuick: task.brief === null };
}
