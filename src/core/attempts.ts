import { sentence, type Text } from "../text/sentence.js";
import { callAsked, callEnded, connectionFault } from "./agent/call-approval.js";
import { outOfRoom } from "./agent/room.js";
import { toolsAsked, toolsRan } from "./agent/tool-loop.js";
import { sought } from "./answer/named-commit.js";
import { actionEnded } from "./deliver/actions.js";
import type { EffectEvent, Result } from "./events.js";
import { repositoryFault } from "./intake/repositories.js";
import { applyAnswer } from "./job-rules.js";
import { changesOutside, type JobOf } from "./jobs.js";
import { affords, available, dailyFault, hasOwnBudget, ownBudgetFault } from "./kernel/budget.js";
import { type Decision, ignored, type Refusal } from "./kernel/decision.js";
import { type Effect, isAwaited } from "./kernel/effect.js";
import { meteredCost } from "./kernel/meter.js";
import type { CallRef } from "./kernel/ref.js";
import { handleFault } from "./kernel/retries.js";
import { mayStart } from "./kernel/scheduling.js";
import { atLeast, atMost, fits, nothing, plus, type Spend } from "./kernel/spend.js";
import { countWork } from "./plan/allowances.js";
import { recalled, rememberKey } from "./step/rounds.js";
import { stageName } from "./task.js";

type EventOf<T> = Extract<EffectEvent, { type: T }>;

/**
 * Reserves the worst case, or what is left if a model call can make do with that. For an outside change
 * this is also the claim, committed before anything runs.
 */
export function startEffect(d: Decision, event: EventOf<"effectStarted">): Refusal | undefined {
  const { task } = d;
  const effect = task.effects.find(({ id }) => id === event.effectId);
  if (!effect || !mayStart(task, effect)) return ignored;
  const least = event.call?.least ?? event.worstCase;
  const fault =
    repositoryFault(d, effect) ??
    connectionFault(d, effect.job) ??
    ownBudgetFault(d.policy.limits, effect, least) ??
    dailyFault(d.policy.limits, event.today, least);
  if (fault) {
    task.effects = task.effects.filter((other) => other !== effect);
    handleFault(d, effect, fault, null);
  } else if (hasOwnBudget(effect.job) || affords(task, least)) {
    effect.state = {
      phase: "running",
      sinceMs: d.atMs,
      uncountedMs: 0,
      reserved: atLeast(atMost(event.worstCase, available(d, effect, event.today)), least),
      ...(event.call && { meter: event.call.meter }),
      awaited: true,
    };
  } else {
    effect.state = { phase: "starved", needs: least };
  }
  return undefined;
}

export function finishEffect(d: Decision, event: EventOf<"effectFinished">): Refusal | undefined {
  const effect = settle(d, event.effectId, { cost: event.cost, call: event.call, worked: true });
  if (!effect) return ignored;
  if (!isAwaited(effect)) return undefined;
  if (event.cacheKey !== null) rememberKey(d, effect.job, event.cacheKey);
  applyResult(d, effect, event.result, event.cost !== null && fits(event.cost, nothing));
  return undefined;
}

export function loseEffect(d: Decision, event: EventOf<"effectLost">): Refusal | undefined {
  // Its time is not counted: nobody knows when its process died, and downtime is not work.
  const effect = settle(d, event.effectId, { cost: null, call: null, worked: false });
  if (!effect) return ignored;
  if (!isAwaited(effect)) return undefined;
  const cause = sentence("rules.stoppedMidway");
  if (changesOutside(effect.job)) changeBrokeOff(d, effect.job, "unknown", cause);
  else handleFault(d, effect, { kind: "passing", cause, retryAfterMs: 0, restart: true }, null);
  return undefined;
}

/** Nobody knows when a lost call ended, so it is taken to have run until now. */
function unknownCost(d: Decision, state: Extract<Effect["state"], { phase: "running" }>): Spend {
  const { meter, sinceMs, reserved } = state;
  return meter ? atMost(meteredCost(meter, d.atMs - sinceMs), reserved) : reserved;
}

/** Takes a running effect out of the task and charges it. */
function settle(
  d: Decision,
  effectId: number,
  { cost, call, worked }: { cost: Spend | null; call: CallRef | null; worked: boolean },
): Effect | null {
  const { task } = d;
  const effect = task.effects.find(({ id }) => id === effectId);
  if (effect?.state.phase !== "running") return null;
  const charged = cost ?? unknownCost(d, effect.state);
  task.effects = task.effects.filter((other) => other !== effect);
  const apart = hasOwnBudget(effect.job);
  if (apart) {
    task.spentOnTalk = plus(task.spentOnTalk, charged);
    effect.loop = { ...effect.loop, spent: plus(effect.loop.spent, charged) };
  } else task.spent = plus(task.spent, charged);
  const workedMs = worked && !apart ? countWork(d, effect.state) : 0;
  d.facts.push({
    type: "effectSettled",
    job: effect.job,
    stage: stageName(task),
    cost: charged,
    call,
    workedMs,
  });
  return effect;
}

function applyResult(d: Decision, effect: Effect, result: Result, wasFree: boolean): void {
  const { job } = effect;
  switch (result.type) {
    case "fault":
      // A call's job answers with every failure that it knows of, so a fault leaves its outcome open.
      if (changesOutside(job))
        return changeBrokeOff(d, job, job.kind === "act" ? "failed" : "unknown", result.fault.cause);
      return handleFault(d, effect, result.fault, result.transcript, wasFree);
    case "toolsAsked":
      return toolsAsked(d, effect, result);
    case "toolsRan":
      return toolsRan(d, effect, result);
    case "sought":
      return sought(d, effect, result);
    case "callAsked":
      return callAsked(d, effect, result.call);
    case "outOfRoom":
      return outOfRoom(d, effect, result);
    case "recalled":
      return recalled(d, job, result);
    case "answered": {
      const fault = applyAnswer(d, effect, result.answer);
      return fault && handleFault(d, effect, fault, result.transcript);
    }
  }
}

/** An outside change runs at most once for each approval, so no rule retries it. */
function changeBrokeOff(
  d: Decision,
  job: JobOf<"act" | "call">,
  outcome: "failed" | "unknown",
  cause: Text,
): void {
  if (job.kind === "act") actionEnded(d, job.action, { outcome, detail: cause, url: null });
  else callEnded(d, job, { outcome, output: null, cause });
}
