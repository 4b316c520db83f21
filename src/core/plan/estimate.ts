import type { Decision } from "../kernel/decision.js";
import { plus, type Spend, times } from "../kernel/spend.js";
import type { Policy } from "../policy.js";
import { isOver } from "../step/step.js";
import type { Task } from "../task.js";

export function stageEstimate(policy: Policy, steps: number, inputTokens = 0): Spend {
  const { stage, step, millionInputTokens } = policy.typical;
  return plus(plus(stage, times(step, steps)), times(millionInputTokens, inputTokens / 1e6));
}

/** From here to the end of the route, with `steps` still to do in the open stage. */
export function estimateRemainder(task: Task, policy: Policy, steps: number, inputTokens = 0): Spend {
  const later = task.route.slice(task.closed.length + 1);
  return later.reduce(
    (sum, leg) => plus(sum, stageEstimate(policy, leg.steps)),
    stageEstimate(policy, steps, inputTokens),
  );
}

/** What the work that is not over yet should cost. */
export function estimateUnfinished({ task, policy }: Decision): Spend {
  return estimateRemainder(task, policy, task.stage?.steps.filter((step) => !isOver(step)).length ?? 0);
}
