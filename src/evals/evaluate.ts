import type { Logger } from "pino";
import { reserved } from "../core/kernel/budget.js";
import { nothing, plus, type Spend } from "../core/kernel/spend.js";
import { spentInAll } from "../core/task.js";
import type { Library } from "../jobs/prompts/library.js";
import { type Performer, taskHandlers } from "../runtime/runner.js";
import type { Tasks } from "../runtime/tasks.js";
import type { Scheduler } from "../runtime/work.js";
import type { Workspaces } from "../workspace/workspace.js";
import { armPerformer } from "./arms.js";
import { Cap, type Stop } from "./cap.js";
import { filesOf, grade, proveChecks } from "./grade.js";
import { by, Requester } from "./requester.js";
import { begunTasks, readRun, type Run, runChange, runNamed, type Score, scoreOf } from "./runs.js";
import type { SuiteTask } from "./suite.js";

/** Tiller's runtime, on a store that holds only one suite's runs on one set of models. */
export interface EvalContext {
  suite: SuiteTask[];
  tasks: Tasks;
  scheduler: Scheduler;
  workspaces: Workspaces;
  library: Library;
  /** Does the jobs that the run's arm does not leave out. */
  performerFor(run: Run): Performer;
  logger: Logger;
}

export interface Request {
  runs: Run[];
  limit: Spend;
  signal: AbortSignal;
  /** Told as a run begins, with no score, and as it ends. */
  onProgress: (run: Run, score: Score | null, spent: Spend) => void;
}

export interface Evaluation {
  /** A null score is a run that was not begun or not finished. */
  runs: (Run & { score: Score | null })[];
  /** All that this store's runs have cost, finished or not, selected or not. */
  spent: Spend;
  stop: Stop | null;
}

/** Does the runs that have no score yet, one at a time so that none slows another. */
export async function evaluate(context: EvalContext, request: Request): Promise<Evaluation> {
  const { tasks, scheduler } = context;
  const scored = (): Promise<Evaluation["runs"]> =>
    Promise.all(
      request.runs.map(async (run) => ({ ...run, score: (await readRun(tasks.store, run.id)).score })),
    );
  const pending = (await scored()).filter(({ score }) => score === null);
  const stop = await doRuns(context, pending, request)
    .catch((error: unknown): Stop => {
      if (!request.signal.aborted) throw error;
      return { why: "interrupted", cause: "The eval was interrupted." };
    })
    .finally(() => scheduler.stop());
  return { runs: await scored(), spent: await spentIn(tasks), stop };
}

/** A reservation is committed before its call goes out, so the sum is right even for a call that a crash cut off. */
async function spentIn(tasks: Tasks): Promise<Spend> {
  return (await begunTasks(tasks)).reduce(
    (sum, task) => plus(sum, plus(spentInAll(task), reserved(task))),
    nothing,
  );
}

async function doRuns(
  context: EvalContext,
  runs: Run[],
  { limit, signal, onProgress }: Request,
): Promise<Stop | null> {
  const { tasks, workspaces, library } = context;
  const { store } = tasks;
  const grader = { workspaces, store, signal };
  for (const given of new Set(runs.map((run) => run.given))) await proveChecks(grader, given);

  const cap = new Cap(limit, await spentIn(tasks));
  await startWork(context, cap);
  for (const run of runs) {
    onProgress(run, null, await spentIn(tasks));
    const outcome = await new Requester(tasks, library, run).runToEnd(cap, signal);
    if ("stop" in outcome) return outcome.stop;
    const { gaveUp } = await readRun(store, run.id);
    const files = await filesOf(outcome.ended, tasks.blobs(run.id), run.given);
    const failures = gaveUp === null ? await grade(grader, run.given, files) : [gaveUp];
    const score = await scoreOf(tasks, outcome.ended, failures);
    await store.commit(await runChange(store, run.id, { score }));
    onProgress(run, score, await spentIn(tasks));
  }
  return null;
}

async function startWork(context: EvalContext, cap: Cap): Promise<void> {
  const { tasks, suite, scheduler, logger } = context;
  // A run that an earlier process left unfinished must wait for its turn, and may not be selected at all.
  for (const { id } of await begunTasks(tasks)) await tasks.apply(id, { type: "paused", by });
  const perform: Performer = async (task, effect, blobs) => {
    const run = runNamed(task.id, suite);
    return cap.guard(await armPerformer(run.arm, run.given, context.performerFor(run))(task, effect, blobs));
  };
  await scheduler.start(taskHandlers({ tasks, perform, logger }));
}
