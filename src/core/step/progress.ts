import type { Choice, SubjectOf } from "../hold.js";
import type { Answers } from "../jobs.js";
import { type Decision, storeBlob } from "../kernel/decision.js";
import { isAwaited } from "../kernel/effect.js";
import { isHalted, isUnderWay, need } from "../kernel/scheduling.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { awaitsOwnApproval } from "../plan/grant.js";
import type { Stage } from "../plan/stage.js";
import { aboutStep, openStage, stepById } from "../task.js";
import { beginDraft } from "./draft.js";
import { skip } from "./give-up.js";
import { conflicted } from "./rounds.js";
import type { Step, StepRecord } from "./step.js";
import { advanceStuck } from "./stuck.js";
import type { TreeRef } from "./tree.js";

const busy: Step["state"]["phase"][] = ["working", "checking", "screening", "reviewing", "merging"];
const roundJobs = ["work", "check", "screen", "review"] as const;

/** There is no barrier between steps: each starts as soon as its own dependencies have passed. */
export function advanceSteps(d: Decision): void {
  const stage = openStage(d.task);
  for (const step of stage.steps) if (step.state.phase === "merging") merge(d, step);
  startSteps(d, stage);
  for (const step of stage.steps) advanceStep(d, step);
  for (const step of stage.bugs) need(d, { kind: "grow", step });
}

function startSteps(d: Decision, { steps, bugs }: Stage): void {
  if (isHalted(d.task)) return;
  // What follows a tester waits until the navigator has seen the bug that it found.
  const cleared = new Set(
    steps.filter(({ id, state }) => state.phase === "passed" && !bugs.includes(id)).map(({ id }) => id),
  );
  let free = d.policy.limits.stepsAtOnce - steps.filter(({ state }) => busy.includes(state.phase)).length;
  for (const step of steps) {
    const { state } = step;
    if (state.phase !== "waiting" || !step.needs.every((id) => cleared.has(id))) continue;
    if (awaitsOwnApproval(step)) askAboutRisk(d, step);
    else if (free-- > 0) step.state = { phase: "working", draft: beginDraft(d, state.draft) };
  }
}

function askAboutRisk(d: Decision, step: Step): void {
  if (holdsOf(d.task, "risky").some(({ subject }) => subject.step === step.id)) return;
  openHold(
    d,
    { kind: "risky", step: step.id, spec: step.spec, ungranted: step.flags.includes("ungranted") },
    ["approve", "skip", "cancel"],
  );
}

export function riskyChosen(d: Decision, subject: SubjectOf<"risky">, choice: Choice, by: string): void {
  const step = stepById(d.task, subject.step);
  if (choice.name === "skip") {
    d.task.declinedStep = true;
    return skip(d, step, by);
  }
  step.flags = step.flags.filter((flag) => flag !== "risky" && flag !== "ungranted");
}

function advanceStep(d: Decision, step: Step): void {
  switch (step.state.phase) {
    case "working":
      return takeTurn(d, step, "work");
    case "checking":
      return takeTurn(d, step, "check");
    case "screening":
      return takeTurn(d, step, "screen");
    case "reviewing":
      return takeTurn(d, step, "review");
    case "gap":
      return need(d, { kind: "grow", step: step.id });
    case "stuck":
      return advanceStuck(d, step);
    case "waiting":
    case "merging":
    case "asking":
    case "passed":
    case "setAside":
    case "skipped":
      return;
  }
}

/** Keeps to `stepsAtOnce`, which a step that resumes after a gap or after being stuck could otherwise exceed. */
function takeTurn(d: Decision, step: Step, kind: (typeof roundJobs)[number]): void {
  const taken = d.task.effects.filter(
    (effect) => isAwaited(effect) && roundJobs.some((job) => job === effect.job.kind),
  );
  if (taken.length < d.policy.limits.stepsAtOnce) need(d, { kind, step: step.id });
}

/** One at a time, so that a merge is always against the working set as it will still be. */
function merge(d: Decision, step: Step): void {
  if (step.state.phase !== "merging" || isUnderWay(d.task, "merge")) return;
  const { base, tree } = step.state.draft;
  if (base === d.task.set.tree) pass(d, step, tree);
  else need(d, { kind: "merge", step: step.id });
}

export function merged(d: Decision, step: Step, { tree, conflicts }: Answers["merge"]): void {
  if (conflicts.length > 0) conflicted(d, step, tree, conflicts);
  else pass(d, step, tree);
}

function pass(d: Decision, step: Step, merged: TreeRef): void {
  const { task } = d;
  if (step.state.phase !== "merging") throw new Error("Only a step that is merging can pass.");
  const { draft, pass } = step.state;
  const { base, tree, summary, checked, rounds, caught, cacheKey } = draft;
  const record = storeBlob(d, {
    base,
    tree,
    summary,
    checked,
    rounds,
    reasons: draft.reasons,
    open: draft.open.map(({ id }) => id),
  } satisfies StepRecord);
  step.state = { phase: "passed", pass, rounds: rounds.length, caught, record };
  task.set = {
    tree: merged,
    tests: [...new Set([...task.set.tests, ...(checked?.tests ?? [])])],
    deliverables: [...new Set([...task.set.deliverables, ...step.delivers, ...(checked?.delivers ?? [])])],
  };
  if (checked?.foundBug) openStage(task).bugs.push(step.id);
  d.facts.push({
    type: "stepPassed",
    ...aboutStep(task, step),
    ...pass,
    rounds: rounds.length,
    record,
    cacheKey,
  });
}
