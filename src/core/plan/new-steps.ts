import { sentence, type Text } from "../../text/sentence.js";
import { unpushedOutputs } from "../branches/answering.js";
import { clip, type Decision, post, storeBlob } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import type { Policy } from "../policy.js";
import { draftOf, type Step } from "../step/step.js";
import { openStage, type Task } from "../task.js";
import { isGranted, namesCode } from "./grant.js";
import { ancestors, planProblems, type StepSpec, type StepSpecs } from "./plan.js";
import { raiseSize } from "./rigour.js";
import { useProblems } from "./uses.js";

export function toStep(task: Task, spec: StepSpec, ref: Ref<StepSpecs>, origin: Step["origin"]): Step {
  const flags: Step["flags"] = [];
  if (spec.critical || spec.deliver || spec.serves.length > 0) flags.push("critical");
  if (spec.risky) flags.push("risky");
  if (namesCode(task, spec)) flags.push("namesCode");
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
    uses: [...new Set(spec.uses)],
    flags,
    gaps: 0,
    state: { phase: "waiting", draft: null },
  };
}

/** What is wrong with these steps as an addition to the open stage. It only reads, so a modal can ask first. */
export function stepProblems(task: Task, policy: Policy, steps: StepSpec[], existing: string[]): Text[] {
  const kept = openStage(task).steps.map(({ id }) => id);
  return [
    ...planProblems(steps, { policy, existing, kept }),
    ...useProblems(task, policy, steps),
    ...unpushedOutputs(task, policy, steps, existing),
  ];
}

/** `waiting` are the steps that would then depend on the added ones. */
export function additionProblems(
  d: Decision,
  { steps, existing }: { steps: StepSpec[]; existing: string[] },
  waiting: Step[],
): Text[] {
  const problems = stepProblems(d.task, d.policy, steps, existing);
  if (problems.length > 0) return problems;
  const stage = openStage(d.task);
  const dropped = stage.steps.filter(({ state }) => state.phase === "setAside" || state.phase === "skipped");
  return steps.flatMap(({ id }) => {
    const before = ancestors([...stage.steps, ...steps], id);
    return [...waiting, ...dropped]
      .filter((other) => before.has(other.id))
      .map((other) => sentence("rules.needsBlockedStep", { id, other: other.id }));
  });
}

/** Growth past the stage's allowance halts the task before any of it starts. */
export function addSteps(
  d: Decision,
  specs: StepSpec[],
  { reason, waiting }: { reason: string; waiting: Step[] },
): void {
  raiseSize(d, "scope");
  const spec = storeBlob(d, { steps: specs });
  const steps = specs.map((added) => toStep(d.task, added, spec, "growth"));
  for (const step of steps) if (!isGranted(d, step)) step.flags.push("ungranted");
  openStage(d.task).steps.push(...steps);
  for (const step of waiting) {
    step.needs.push(...specs.map(({ id }) => id));
    step.state = { phase: "waiting", draft: draftOf(step) };
  }
  post(d, { kind: "growth", reason, spec });
}
