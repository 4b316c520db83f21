import type { Limits } from "../../../../src/core/policy.js";
import type { Spend } from "../../../../src/core/kernel/spend.js";
import { type Check, demand } from "./sighting.js";

const talk = ["mention", "replies", "answer", "quick"];

/** Rule 4: what is spent and what may yet be spent stay within what people have granted. */
export function checkSpend(limits: Limits, capOfRun?: Spend): Check {
  const checks = [
    checkUnit(
      "microUsd",
      capOfRun?.microUsd ?? limits.startingBudgetUsd * 1e6,
      limits.budgetCeilingUsd * 1e6,
      limits.answerBudgetUsd * 1e6,
    ),
    checkUnit(
      "unpricedTokens",
      capOfRun?.unpricedTokens ?? limits.startingBudgetTokens,
      limits.budgetCeilingTokens,
      limits.answerBudgetTokens,
    ),
  ];
  return (sighting) => {
    for (const check of checks) check(sighting);
  };
}

function checkUnit(unit: keyof Spend, starting: number, ceiling: number, forOneMessage: number): Check {
  const inFlight = new Map<number, number>();
  let budget = Math.round(Math.min(starting, ceiling));
  let spent = 0;
  const talking = new Map<number, number>();
  let spentOnTalk = 0;
  const costBy = new Map<number, (atMs: number) => number>();
  return ({ event, started, click, after }) => {
    const subject = click?.hold.subject;
    if (subject?.kind === "budget" && click?.choice.name === "continue") budget += subject.extension[unit];
    const granted =
      subject?.kind === "plan" ? subject.grant?.budget : subject?.kind === "feedback" && subject.budget;
    if (granted && click?.choice.name.startsWith("approve")) {
      demand(4, granted[unit] <= Math.max(budget, spent + ceiling), "a grant is above the ceiling");
      // A schedule's cap is for its runs.
      if (subject?.kind !== "plan" || !subject.schedule) budget = Math.max(budget, granted[unit]);
    }
    if (event.type === "effectStarted" && started) {
      // The runner fits a call's allowance to this, so it is the most that the call can cost.
      const state = after.effects.find(({ id }) => id === started.id)?.state;
      const reserved = state?.phase === "running" ? state.reserved[unit] : 0;
      const { call, atMs: sinceMs } = event;
      demand(4, reserved >= (call?.least ?? event.worstCase)[unit], "a call reserved less than it needs");
      demand(4, !costBy.has(started.id), "one attempt began twice");
      costBy.set(started.id, (atMs) => {
        if (!call) return reserved;
        const output = Math.ceil(call.meter.perSecond[unit] * ((atMs - sinceMs) / 1000));
        return Math.min(reserved, call.meter.input[unit] + output);
      });
      if (talk.includes(started.job.kind)) {
        const most = started.loop.spent[unit] + reserved;
        demand(4, most <= forOneMessage, "a message can cost more than its own budget");
        talking.set(started.id, reserved);
      } else inFlight.set(started.id, reserved);
    }
    if (event.type === "effectFinished" || event.type === "effectLost") {
      const unknown = costBy.get(event.effectId)?.(event.atMs);
      demand(4, unknown !== undefined, "a result was taken for an attempt that was not in flight");
      costBy.delete(event.effectId);
      const cost = event.type === "effectFinished" && event.cost ? event.cost[unit] : unknown;
      if (talking.delete(event.effectId)) spentOnTalk += cost;
      else spent += cost;
      inFlight.delete(event.effectId);
    }
    let atRisk = spent;
    for (const worstCase of inFlight.values()) atRisk += worstCase;
    demand(4, atRisk <= budget, "spend can pass the budget");
    demand(4, after.spent[unit] === spent, "the task's account of its spend is wrong");
    demand(4, after.spentOnTalk[unit] === spentOnTalk, "the account of what talk has cost is wrong");
    demand(4, after.budget[unit] === budget, "the budget changed without a click");
  };
}
