import type { Result } from "../../../src/core/events.js";
import type { Effect } from "../../../src/core/kernel/effect.js";
import type { StepSpec } from "../../../src/core/plan/plan.js";
import type { Policy } from "../../../src/core/policy.js";
import type { Task } from "../../../src/core/task.js";
import { answer, stepFor } from "../samples.js";
import type { Dice } from "./dice.js";

const names = ["tickets", "wiki"];
const usable = [...names, "web"];

/** The task's channel has `granted`, and never the payroll. */
export function withConnections(policy: Policy, granted = usable, channels = ["*"]): Policy {
  const entries = [...names, "payroll"].map((name) => [
    name,
    { description: "", channels: granted.includes(name) ? channels : ["#elsewhere"] },
  ]);
  const web = { channels: granted.includes("web") ? channels : ["#elsewhere"], searches: true };
  return { ...policy, web, connections: Object.fromEntries(entries) };
}

/** The operator restarts Tiller with other grants, perhaps while a card waits. */
export function regranted(dice: Dice, policy: Policy): Policy {
  return withConnections(policy, dice.some(usable, 0.7));
}

/** The same result from a model that reaches for connections. It asks for few distinct calls, so that many come again. */
export function reachingOut(dice: Dice, task: Task, effect: Effect, result: Result): Result {
  const { job, loop } = effect;
  if (result.type === "fault") return result;
  if (job.kind === "call") {
    const outcome = dice.pick(["succeeded", "succeeded", "failed", "unknown"] as const);
    return answer("call", { outcome, output: null, cause: null });
  }
  if (loop.tools && !loop.called && dice.chance(job.kind === "work" ? 0.6 : 0.05)) {
    const uses = dice.chance(0.05)
      ? [...names, "payroll"]
      : (stepFor(task, effect)?.uses ?? []).filter((name) => name !== "web");
    if (uses.length === 0) return result;
    const call = {
      connection: dice.pick(uses),
      tool: "comment",
      arguments: dice.pick(["one", "one", "two"]),
    };
    return { type: "callAsked", call };
  }
  if (result.type === "toolsRan" && loop.called && dice.chance(0.5)) return { ...result, end: null };
  if (result.type !== "answered" || !("steps" in result.answer.value)) return result;
  const steps = (result.answer.value.steps as StepSpec[]).map((spec) => ({
    ...spec,
    uses: dice.chance(0.02) ? ["payroll"] : [...dice.some(names, 0.5), ...dice.some(["web"], 0.2)],
  }));
  return answer(result.answer.job, { ...result.answer.value, steps });
}
