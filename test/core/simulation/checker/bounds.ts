import type { Limits } from "../../../../src/core/policy.js";
import type { Task } from "../../../../src/core/task.js";
import { type Check, demand, type Sighting } from "./sighting.js";

function isAccountedFor({ phase, paused, holds, effects }: Task): boolean {
  const waiting = holds.some(({ subject }) => subject.kind !== "greenGate" && subject.kind !== "quick");
  const working = effects.some(({ state }) => state.phase === "due" || state.phase === "running");
  return phase.name === "ended" || paused !== null || waiting || working;
}

/** Rule 5: every loop is bounded, and a task is always working, waiting on a hold, paused or ended. */
export function checkBounds(limits: Limits): Check {
  const counts = new Map<string, number>();
  const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 0;

  function forget(kind: string) {
    for (const key of counts.keys()) if (key.startsWith(kind)) counts.delete(key);
  }

  function checkAttempts({ ended, event, click, changedCourse, cancelled, answer, before, after }: Sighting) {
    if (click?.hold.subject.kind === "fault") forget(`faults ${JSON.stringify(click.hold.subject.job)}`);
    // These drop jobs, and one that is needed again starts afresh.
    if (changedCourse || cancelled || answer?.job === "read" || "messageId" in event) forget("faults");
    // So does a new constraint, which starts a review again.
    if (after.constraints.at(-1) !== before.constraints.at(-1))
      for (const kind of ["review", "recheck"]) forget(`faults {"kind":"${kind}"`);
    if (!ended) return;
    const job = JSON.stringify(ended.job);
    const result = event.type === "effectFinished" ? event.result : null;
    const passing = !result || (result.type === "fault" && result.fault.kind === "passing");
    if (!passing) counts.delete(`faults ${job}`);
    // Only an outage that the thread has been told of is tried more often, and time bounds that.
    if (passing)
      demand(
        5,
        count(`faults ${job}`) <= limits.attemptsPerCall || ended.faults?.told === true,
        "a call was tried too often",
      );
    if (passing && ended.faults && event.atMs - ended.faults.sinceMs >= limits.pauseAfterHours * 3_600_000) {
      const goesOn = after.effects.some(
        (next) => next.faults?.sinceMs === ended.faults?.sinceMs && next.id >= before.nextId,
      );
      demand(5, !goesOn, "an outage was waited out for too long");
    }
    if (ended.loop.transcript === null) counts.delete(`turns ${job}`);
    if (result?.type === "toolsRan")
      demand(5, count(`turns ${job}`) <= limits.turnsPerRound, "a round took too many turns");
  }

  return (sighting) => {
    const { after, facts, click, posts } = sighting;
    demand(5, isAccountedFor(after), "the task is not working, waiting, paused or ended");
    for (const { id, state } of after.effects) {
      const shown = () =>
        after.holds.some(({ subject }) => subject.kind === "fault" && subject.effectId === id);
      demand(5, state.phase !== "failed" || shown(), "a failure has no card");
    }
    const { started, before } = sighting;
    if (started && before.paused) {
      demand(
        5,
        ["read", "mention", "replies", "answer"].includes(started.job.kind),
        "work began during a pause",
      );
    }
    checkAttempts(sighting);

    // Only a person renews a bound.
    const subject = click?.hold.subject;
    if (subject?.kind === "diagnosis") counts.delete(`rounds ${subject.step}`);
    if (subject?.kind === "plan" || posts.some(({ kind }) => kind === "steered")) counts.delete("questions");
    for (const fact of facts) {
      if (
        fact.type === "holdOpened" &&
        fact.kind === "questions" &&
        after.phase.name === "asking" &&
        sighting.answer?.job === "intake"
      ) {
        demand(5, count("questions") <= limits.questionRounds, "there were too many rounds of questions");
      }
      if (fact.type === "stepStuck") counts.delete(`rounds ${fact.step}`);
      if (fact.type === "roundEnded" && fact.failedAt !== null && fact.failedAt !== "merge") {
        demand(5, count(`rounds ${fact.step}`) <= limits.roundsPerStep, "a step took too many rounds");
      }
      if (fact.type === "roundEnded" && fact.failedAt === null) counts.delete(`rounds ${fact.step}`);
    }
    if (sighting.changedCourse) forget("rounds");
    const { answer, ended } = sighting;
    if (answer?.job === "compensate" && ended && "step" in ended.job) {
      const { step } = ended.job;
      const taken = after.stage?.steps.some(({ id, state }) => id === step && state.phase !== "stuck");
      demand(5, !taken || count(`rounds of compensation ${step}`) === 1, "a step was compensated twice");
    }
  };
}
