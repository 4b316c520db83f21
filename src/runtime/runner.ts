import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Result } from "../core/events.js";
import { changesOutside } from "../core/jobs.js";
import { type Effect, isAwaited } from "../core/kernel/effect.js";
import type { CallCosts } from "../core/kernel/meter.js";
import type { CallRef } from "../core/kernel/ref.js";
import { dueEffects } from "../core/kernel/scheduling.js";
import { nothing, type Spend } from "../core/kernel/spend.js";
import { wakeAtMs } from "../core/kernel/waiting.js";
import type { Task } from "../core/task.js";
import type { Blobs } from "../store/blobs.js";
import { type IndexChange, StoreUnavailable } from "../store/store.js";
import { sentence } from "../text/sentence.js";
import { reservationOf } from "./counters.js";
import { taskKey } from "./task-keys.js";
import type { Input, Tasks } from "./tasks.js";
import { due, type Handlers } from "./work.js";

export interface Finished {
  result: Result;
  /** Null when nobody knows. */
  cost: Spend | null;
  call: CallRef | null;
  cacheKey: string | null;
}

/** An effect that is ready to go, and has done nothing outside yet. */
export interface Attempt {
  worstCase: Spend;
  /** Given for a model call, which can make do with less than its worst case. */
  call?: CallCosts | undefined;
  /** It must cost no more than was reserved. */
  run: (signal: AbortSignal, reserved: Spend) => Promise<Finished>;
}

/** Blobs that it adds are stored with its result. */
export type Performer = (task: Task, effect: Effect, blobs: Blobs) => Promise<Attempt>;

export function freeAttempt(run: (signal: AbortSignal) => Promise<Result>): Attempt {
  return {
    worstCase: nothing,
    run: async (signal) => ({ result: await run(signal), cost: nothing, call: null, cacheKey: null }),
  };
}

interface Runner {
  tasks: Tasks;
  perform: Performer;
  logger: Logger;
}

/** How soon a cancel reaches work that is running, on whichever replica. */
const watchEveryMs = 400;
const storeRetryMs = 500;

export function taskHandlers(runner: Runner): Handlers {
  return {
    effect: (subject, stopping) => runEffect(runner, subject, stopping),
    wake: (taskId) => wake(runner.tasks, taskId),
  };
}

async function runEffect(runner: Runner, subject: string, stopping: AbortSignal): Promise<void> {
  const { tasks } = runner;
  const [taskId = "", id] = subject.split("/");
  const effectId = Number(id);
  const dueIn = (task: Task): Effect | undefined => dueEffects(task).find((each) => each.id === effectId);
  const known = tasks.justCommitted(taskId);
  const found = known && dueIn(known.task)?.state.phase === "due" ? known : await tasks.get(taskId);
  const effect = found && dueIn(found.task);
  if (!found || !effect) {
    const entries = (["model", "workspace"] as const).map((lane) => due(lane, `effect/${subject}`, null));
    return correctIndex(tasks, taskId, found?.version ?? 0, entries);
  }
  // The scheduler gives an effect to one runner at a time, so the one that started this is gone.
  if (effect.state.phase === "running") {
    await tasks.apply(taskId, { type: "effectLost", effectId });
    return;
  }

  const blobs = tasks.blobs(taskId);
  const attempt = await runner.perform(found.task, effect, blobs).catch((error: unknown) => {
    if (error instanceof StoreUnavailable) throw error;
    return freeAttempt(() => Promise.reject(error));
  });
  if (stopping.aborted) return;
  const started = await tasks.apply(taskId, {
    type: "effectStarted",
    effectId,
    worstCase: attempt.worstCase,
    call: attempt.call,
  });
  const reservation = started.ok && reservationOf(started.task, effectId);
  if (!reservation) return;

  const unwanted = watch(tasks, taskId, effectId, stopping);
  const finished = await attempt
    .run(unwanted.signal, reservation.reserved)
    .catch((error: unknown) =>
      crashed(runner.logger, { taskId, job: effect.job.kind }, error, unwanted.signal),
    )
    .finally(unwanted.stop);
  // Work that a shutdown cut short has not failed, so it is reported as lost and will be run again.
  const cutShort = stopping.aborted && finished.call === null && !changesOutside(effect.job);
  const input: Input = cutShort
    ? { type: "effectLost", effectId }
    : { type: "effectFinished", effectId, ...finished };
  await report(tasks, taskId, input, blobs, stopping);
}

function crashed(logger: Logger, where: object, error: unknown, signal: AbortSignal): Finished {
  const passing = signal.aborted || error instanceof StoreUnavailable;
  if (!passing) logger.error({ ...where, err: error }, "An effect failed unexpectedly");
  const cause = passing ? sentence("runtime.interrupted") : sentence("runtime.internalError");
  const fault = passing
    ? ({ kind: "passing", cause, retryAfterMs: null } as const)
    : ({ kind: "lasting", cause } as const);
  return { result: { type: "fault", fault, transcript: null }, cost: null, call: null, cacheKey: null };
}

/** A result has been paid for, so it is kept until the store is back. Reporting it twice is harmless. */
async function report(
  tasks: Tasks,
  taskId: string,
  input: Input,
  blobs: Blobs,
  stopping: AbortSignal,
): Promise<void> {
  for (;;) {
    try {
      // Ahead of the task's turn to commit, so that large files keep no click waiting.
      await blobs.forCommit();
      await tasks.apply(taskId, input, { blobs });
      return;
    } catch (error) {
      if (!(error instanceof StoreUnavailable) || stopping.aborted) throw error;
      await sleep(storeRetryMs);
    }
  }
}

/** Signals once the task no longer waits for this effect, or the process is stopping. */
function watch(
  tasks: Tasks,
  taskId: string,
  effectId: number,
  stopping: AbortSignal,
): { signal: AbortSignal; stop: () => void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const look = async (): Promise<void> => {
    const effect = (await tasks.get(taskId))?.task.effects.find(({ id }) => id === effectId);
    if (!effect || !isAwaited(effect)) abort();
  };
  // If the store cannot be read, the work goes on.
  const timer = setInterval(() => void look().catch(() => {}), watchEveryMs);
  stopping.addEventListener("abort", abort);
  if (stopping.aborted) abort();
  const stop = (): void => {
    clearInterval(timer);
    stopping.removeEventListener("abort", abort);
  };
  return { signal: controller.signal, stop };
}

async function wake(tasks: Tasks, taskId: string): Promise<void> {
  const found = await tasks.get(taskId);
  const atMs = found ? wakeAtMs(found.task, tasks.policy.limits) : null;
  if (atMs !== null && atMs <= tasks.now()) await tasks.apply(taskId, { type: "woke" });
  else await correctIndex(tasks, taskId, found?.version ?? 0, [due("upkeep", `wake/${taskId}`, atMs)]);
}

/** Corrects a due entry that no longer matches its task, as after the operator has changed a limit. */
async function correctIndex(
  tasks: Tasks,
  taskId: string,
  version: number,
  indexes: IndexChange[],
): Promise<void> {
  await tasks.store.commit({ records: [{ op: "check", key: taskKey(taskId), version }], indexes });
}
