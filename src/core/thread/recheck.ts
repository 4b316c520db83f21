import { sentence, type Text } from "../../text/sentence.js";
import { outdateWaitingCalls } from "../agent/call-approval.js";
import type { Answers } from "../jobs.js";
import { clip, type Decision, sure } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { dropJobs, need } from "../kernel/scheduling.js";
import type { StepState } from "../step/step.js";
import { openStage, type Task } from "../task.js";
import type { Constraint } from "./constraints.js";

const maxConflicts = 5;
const maxLesserConflicts = 10;

/**
 * Has all work that predates a new constraint checked against it. A draft meets it in its review,
 * so a review that is under way starts again. Work that is past review is rechecked at the gate.
 */
export function checkEarlierWork(d: Decision, constraint: Ref<Constraint>): void {
  const { task } = d;
  const states = (task.stage?.steps ?? []).map(({ state }) => state);
  dropJobs(d, ({ kind }) => kind === "review" || kind === "recheck");
  outdateWaitingCalls(d);
  for (const state of states) {
    if (state.phase === "reviewing") state.first = null;
    if (state.phase === "checking") state.recalledScore = null;
  }
  // A worker's first turn may be about to answer with a result from before the constraint.
  if (states.some(({ phase }) => phase === "working")) task.mayReuse = false;
  if (!states.some(mayPassAsItIs) && task.closed.length === 0) return;
  task.recheck = { constraints: [...(task.recheck?.constraints ?? []), constraint], conflicts: null };
}

/** With no further review. A person can accept a stuck step's best version, from whichever round. */
function mayPassAsItIs(state: StepState): boolean {
  if (state.phase === "merging" || state.phase === "passed" || state.phase === "stuck") return true;
  return "draft" in state && Boolean(state.draft?.best);
}

/** Asked once a stage's steps are over. True when the gate has nothing to wait for. */
export function advanceRecheck(d: Decision): boolean {
  const { task } = d;
  const conflicts = task.recheck?.conflicts;
  // A stage with conflicts can only have been left by an overrule, which stands.
  if (conflicts && conflicts.stage < task.closed.length) task.recheck = null;
  if (!task.recheck || conflicts?.tree === task.set.tree) return true;
  need(d, { kind: "recheck" });
  return false;
}

export function rechecked({ task }: Decision, { risks }: Answers["recheck"]): void {
  const stage = openStage(task);
  const lesser = risks
    .filter(({ severity }) => severity === "low")
    .map((risk) => ({
      ...risk,
      location: clip(risk.location, 200),
      problem: clip(risk.problem, 300),
      suggestion: clip(risk.suggestion, 300),
    }));
  const earlier = stage.lesserConflicts.filter(
    ({ problem }) => !lesser.some((risk) => risk.problem === problem),
  );
  stage.lesserConflicts = [...lesser, ...earlier].slice(0, maxLesserConflicts);
  const found = risks
    .filter(({ severity }) => severity !== "low")
    .slice(0, maxConflicts)
    .map(({ location, problem }) =>
      sentence("talk.againstChange", { location: clip(location, 200), problem: clip(problem, 300) }),
    );
  const conflicts = { stage: task.closed.length, tree: task.set.tree, found };
  task.recheck = found.length === 0 ? null : { ...sure(task.recheck, "a recheck"), conflicts };
}

/** Each of these turns the gate red. */
export function conflictsWithChanges({ recheck }: Task): Text[] {
  return recheck?.conflicts?.found ?? [];
}
