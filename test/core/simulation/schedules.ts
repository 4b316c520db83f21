import type { Result } from "../../../src/core/events.js";
import type { Effect } from "../../../src/core/kernel/effect.js";
import { PlanRecord } from "../../../src/core/plan/plan.js";
import { hourMs } from "../../../src/core/policy.js";
import type { RunVerdict } from "../../../src/core/schedule/run.js";
import * as rules from "../../../src/core/schedule/schedule.js";
import { StandingApproval } from "../../../src/core/schedule/state.js";
import type { Task } from "../../../src/core/task.js";
import * as sample from "../samples.js";
import { checkTimes } from "./checker/schedules.js";
import { demand } from "./checker/sighting.js";
import { Dice } from "./dice.js";

type Read = (ref: string) => unknown;

const dayMs = 24 * hourMs;
const timing = { cron: "0 0 * * *", zone: "UTC" };
const nextTime = (_: unknown, afterMs: number) => (Math.floor(afterMs / dayMs) + 1) * dayMs;

/** The result, as it is in a task whose request speaks of a schedule. A run's does too. */
export function recurring(dice: Dice, task: Task, { job }: Effect, result: Result, read: Read): Result {
  if (result.type !== "answered") return result;
  if (job.kind === "smallPlan" && task.run && task.brief?.plan)
    return sample.answer("smallPlan", PlanRecord.parse(read(task.brief.plan)));
  const { answer } = result;
  if (answer.job !== "intake" || answer.value.decision.kind !== "brief" || dice.chance(0.1)) return result;
  const { decision } = answer.value;
  return sample.answer("intake", {
    decision: { ...decision, brief: { ...decision.brief, schedule: timing.cron } },
    ...(dice.chance(0.9) && { timing }),
  });
}

/** What the schedule's record keeps of the task that proposed it. */
export function standingApproval({ schedule }: Task, read: Read): StandingApproval | null {
  if (!schedule) return null;
  const { requests, constraints, brief, plan } = schedule;
  const blobs = { requests: requests.map(read), constraints: constraints.map(read) };
  return StandingApproval.parse({ ...schedule, ...blobs, brief: read(brief), plan: read(plan) });
}

/** A daily schedule under a clock that jumps both ways, with people who come and go. Then all is well, and it must run. */
export function liveOnCalendar(seed: number, approval: StandingApproval): void {
  const dice = new Dice(seed);
  const check = checkTimes();
  const clock = { nowMs: 1000 * dayMs, nextTime };
  const { channel, requester } = sample;
  let schedule = rules.approved(
    { id: "T", channel, thread: null, owner: requester.id, approval },
    null,
    clock,
  );
  let [isWanted, wasted, latestMs] = [true, 0, 0];
  const verdicts = new Map<string | null, RunVerdict>();

  function look(channelIsOpen: boolean, ownerIsThere: boolean, verdict: RunVerdict) {
    schedule = rules.recounted(schedule, clock) ?? schedule;
    const dueMs = rules.dueTime(schedule, clock.nowMs);
    if (dueMs === null) return;
    const recent = schedule.recent.map((id) => verdicts.get(id)!);
    const cause = rules.causeToStop({ channelIsOpen, ownerIsThere, verdicts: recent });
    if (cause) return void (schedule = rules.stopped(schedule, cause));
    check({ ...clock, ranMs: dueMs, isWanted, hasOwnerAndChannel: channelIsOpen && ownerIsThere, wasted });
    verdicts.set(String(dueMs), verdict);
    wasted = verdict === "failed" || verdict === "unread" ? wasted + 1 : 0;
    latestMs = dueMs;
    schedule = rules.afterRun(schedule, dueMs, String(dueMs), clock);
  }

  function resume() {
    if (schedule.state.name !== "active") wasted = 0;
    schedule = rules.resumed(schedule, requester, clock);
    isWanted = true;
  }

  for (let left = 60; left > 0; left--) {
    clock.nowMs += dice.pick([1, 7, 24, 24, 24, 200, -1, -30, -200]) * hourMs + 1;
    const by = dice.pick([requester, sample.approver, sample.teammate, ...sample.outsiders]);
    if (dice.chance(0.3) && rules.mayControl(schedule, by)) {
      demand(2, by === requester || by === sample.approver, "a bystander controlled a schedule");
      if (dice.chance(0.7)) resume();
      else [schedule, isWanted] = [rules.paused(schedule), false];
    }
    // Each replica looks.
    for (const _ of [1, 2])
      look(
        dice.chance(0.97),
        dice.chance(0.97),
        dice.pick(["used", "working", "failed", "failed", "unread"]),
      );
  }

  for (const id of verdicts.keys()) verdicts.set(id, "used");
  resume();
  wasted = 0;
  look(true, true, "used");
  const expectedMs = nextTime(timing, Math.max(clock.nowMs + hourMs, latestMs));
  const { state } = schedule;
  demand(5, state.name === "active" && state.nextMs <= expectedMs, "a schedule sleeps through its next time");
}
