import { z } from "zod";
import { Brief } from "../../core/intake/brief.js";
import { PlanRecord } from "../../core/plan/plan.js";
import { approved, dueTime, recounted } from "../../core/schedule/schedule.js";
import { Constraint } from "../../core/thread/constraints.js";
import { taskKey } from "../../runtime/task-keys.js";
import type { Follower } from "../../runtime/tasks.js";
import { due } from "../../runtime/work.js";
import { readAll } from "../../store/read-blobs.js";
import type { IndexChange } from "../../store/store.js";
import type { Context } from "../context.js";
import { finish, type Handled, type Handling } from "../handling.js";
import type { Source } from "../source.js";
import { handleControl } from "./controls.js";
import { arrival, clockOf, finishWith, Input, sourceName } from "./input.js";
import { loadSchedule, scheduleChange, scheduleDue, unchangedSchedule } from "./records.js";
import { announceStop, runIfDue } from "./runs.js";

/** A time stays due until its run is committed. If the inbox gives up, as in an outage, it is asked again this often. */
const askAgainMs = 5 * 60_000;

const approvalDue = (taskId: string, atMs: number | null): IndexChange =>
  due("upkeep", `scheduleApproved/${taskId}`, atMs);

export const scheduleFollower: Follower = (before, after, _facts, atMs) =>
  after.schedule?.holdId === before?.schedule?.holdId ? [] : [approvalDue(after.id, atMs)];

/** Starts a task for each time that a schedule is due. */
export function scheduleSource(context: Context): Source<Input> {
  return {
    name: sourceName,
    input: Input,
    handle(handling, input) {
      switch (input.kind) {
        case "approved":
          return keepApproval(handling, input.id);
        case "due":
          return runIfDue(handling, input.id);
        case "stopped":
          return announceStop(handling, input.id);
        case "control":
          return handleControl(handling, input);
      }
    },
    handlers: {
      scheduleApproved: (taskId) => noticeApproval(context, taskId),
      schedule: (id) => noticeTime(context, id),
    },
  };
}

async function noticeApproval(context: Context, id: string): Promise<void> {
  const { store } = context.tasks;
  const { task, version = 0 } = (await context.tasks.get(id)) ?? {};
  if (task?.schedule)
    await store.commit(arrival(context, { kind: "approved", id }, String(task.schedule.holdId)));
  await store.commit({
    records: [{ op: "check", key: taskKey(id), version }],
    indexes: [approvalDue(id, null)],
  });
}

async function keepApproval(handling: Handling, id: string): Promise<Handled> {
  const { tasks } = handling;
  const task = (await tasks.get(id))?.task;
  if (!task?.schedule) return finish(handling, null);
  const { holdId: _, requests, constraints, brief, plan, ...terms } = task.schedule;
  const blobs = tasks.blobs(id);
  const approval = {
    ...terms,
    requests: await readAll(blobs, requests, z.string()),
    constraints: await readAll(blobs, constraints, Constraint),
    brief: await blobs.read(brief, Brief),
    plan: await blobs.read(plan, PlanRecord),
  };
  const { channel, thread, requester: owner } = task;
  const before = await loadSchedule(tasks.store, id);
  const after = approved(
    { id, channel, thread, owner, approval },
    before?.schedule ?? null,
    clockOf(handling),
  );
  return finishWith(handling, scheduleChange(id, before, after, tasks.now()));
}

async function noticeTime(context: Context, id: string): Promise<void> {
  const { store, now } = context.tasks;
  const stored = await loadSchedule(store, id);
  const nowMs = now();
  const corrected = stored && recounted(stored.schedule, clockOf(context));
  if (corrected) {
    await store.commit(scheduleChange(id, stored, corrected, nowMs));
    return;
  }
  const state = stored?.schedule.state;
  let lookAtMs = state?.name === "active" ? state.nextMs : null;
  if (stored && dueTime(stored.schedule, nowMs) !== null) {
    const mark = `${stored.version}/${Math.floor(nowMs / askAgainMs)}`;
    await store.commit(arrival(context, { kind: "due", id }, mark));
    lookAtMs = nowMs + askAgainMs;
  }
  await store.commit({ records: [unchangedSchedule(id, stored)], indexes: [scheduleDue(id, lookAtMs)] });
}
