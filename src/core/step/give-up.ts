import { type Decision, sure } from "../kernel/decision.js";
import { logDecision } from "../plan/decision-log.js";
import { ancestors } from "../plan/plan.js";
import type { Stage } from "../plan/stage.js";
import { aboutStep, openStage } from "../task.js";
import { type Brake, draftOf, isOver, type Step } from "./step.js";

export function dependantsOf(stage: Stage, step: Step): Step[] {
  return stage.steps.filter((other) => !isOver(other) && ancestors(stage.steps, other.id).has(step.id));
}

export function skip(d: Decision, step: Step, by: string): void {
  for (const skipped of [step, ...dependantsOf(openStage(d.task), step)])
    skipped.state = { phase: "skipped", by, rounds: draftOf(skipped)?.rounds ?? [] };
}

/** A stuck step that nothing needs is set aside, so that the others go on. */
export function getStuck(d: Decision, step: Step, brake: Brake): void {
  const draft = { ...sure(draftOf(step), "a draft"), cacheKey: null };
  const needed = step.flags.includes("critical") || dependantsOf(openStage(d.task), step).length > 0;
  step.state = { phase: needed ? "stuck" : "setAside", draft, brake };
  d.facts.push({ type: "stepStuck", ...aboutStep(d.task, step), brake, rounds: [...draft.rounds] });
  logDecision(d, `Step ${step.id} is stuck (${brake})${needed ? "" : " and was set aside"}.`);
}
