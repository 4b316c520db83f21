import { say, sentence, type Text } from "../../text/sentence.js";
import type { SubjectOf } from "../hold.js";
import { hourMs, minuteMs } from "../policy.js";
import { clipText, type Decision, post, sure } from "./decision.js";
import { callsModel, type Effect } from "./effect.js";
import type { Fault } from "./fault.js";
import type { TranscriptRef } from "./ref.js";
import { addEffect, carryOn, newLoop } from "./scheduling.js";
import { nothing } from "./spend.js";
import { openHold } from "./waiting.js";

export function invalid(problems: Text[]): Fault {
  return { kind: "invalid", cause: sentence("rules.problems", { problems: problems.slice(0, 10) }) };
}

/** Retries a failed effect if its kind of fault allows, and else asks a person. The effect has already left the task. */
export function handleFault(
  d: Decision,
  effect: Effect,
  fault: Fault,
  transcript: TranscriptRef | null,
  wasFree = true,
): void {
  const { job, loop } = effect;
  const cause = clipText(fault.cause, 2000);
  switch (fault.kind) {
    case "passing":
      return backOff(d, effect, { ...fault, cause }, wasFree);
    case "invalid":
      if (loop.repair !== null)
        return askPerson(d, { ...effect, loop: newLoop }, sentence("rules.unusableTwice", { cause }));
      return carryOn(d, job, { ...loop, transcript: transcript ?? loop.transcript, repair: say(cause) });
    case "cutOff":
      if (loop.roomy) return askPerson(d, effect, sentence("rules.cutOffTwice", { cause }));
      return carryOn(d, job, { ...loop, roomy: true });
    case "lasting":
      return askPerson(d, effect, cause);
  }
}

function backOff(d: Decision, effect: Effect, fault: Fault & { kind: "passing" }, wasFree: boolean): void {
  const { attemptsPerCall, retryMinutes, pauseAfterHours } = d.policy.limits;
  const { cause, retryAfterMs } = fault;
  const faults = { sinceMs: d.atMs, ...effect.faults, count: (effect.faults?.count ?? 0) + 1 };
  if (fault.restart) faults.restarts = (faults.restarts ?? 0) + 1;
  const retryIn = (waitMs: number): void =>
    void addEffect(d, { ...effect, dueAtMs: d.atMs + waitMs, faults, state: { phase: "due" } });
  const lastedMs = d.atMs - faults.sinceMs;
  const longestMs = retryMinutes * minuteMs;
  const waitMs = retryAfterMs ?? Math.min(1000 * 2 ** (faults.count - 1), minuteMs);
  if (faults.count < attemptsPerCall && lastedMs + waitMs <= longestMs) return retryIn(waitMs);
  // Attempts that restarts used up say nothing of the vendor, but are no reason to stop waiting an outage out.
  const isMostlyRestarts = (faults.restarts ?? 0) > faults.count / 2;
  const isOutage = (fault.outage && !isMostlyRestarts) || effect.faults?.told;
  if (!isOutage || lastedMs >= pauseAfterHours * hourMs) return askPerson(d, effect, cause);

  // An attempt that costs money is made seldom. A free one is made often enough for the return to be seen soon.
  const probeMs = wasFree ? Math.max(minuteMs, Math.round(lastedMs / 20), retryAfterMs ?? 0) : longestMs;
  retryIn(Math.min(probeMs, longestMs));
  announceOutage(d, cause);
}

/** Once for all the calls that are failing together. */
function announceOutage(d: Decision, cause: Text): void {
  const failing = d.task.effects.filter(callsModel).flatMap(({ faults }) => faults ?? []);
  if (!failing.some(({ told }) => told))
    post(d, { kind: "outage", cause, hours: d.policy.limits.pauseAfterHours });
  for (const faults of failing) faults.told = true;
}

function askPerson(d: Decision, effect: Effect, cause: Text): void {
  // Anyone may ask a question, so its failure must not leave the task waiting on a card.
  if (effect.job.kind === "answer") return post(d, { kind: "unanswered", by: effect.job.by, cause });
  // Retry grants a job that has a budget of its own as much again.
  const loop = { ...effect.loop, spent: nothing };
  const { id, job } = addEffect(d, { ...effect, loop, faults: null, state: { phase: "failed" } });
  openHold(d, { kind: "fault", effectId: id, job, cause }, ["retry", "cancel"]);
}

export function retry(d: Decision, { effectId }: SubjectOf<"fault">): void {
  const effect = sure(
    d.task.effects.find(({ id }) => id === effectId),
    "the failed effect",
  );
  effect.state = { phase: "due" };
  effect.dueAtMs = d.atMs;
  d.task.mayReuse = false;
}
