// Tiller as `tiller start` runs it, with instruments that the benchmarks can call.
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import Database from "libsql";
import { serve } from "#tiller/cli/serve.js";
import { readSetup } from "#tiller/cli/setup.js";
import { sure } from "#tiller/core/kernel/decision.js";
import { indexChanges, taskKey, threadKey } from "#tiller/runtime/task-keys.js";
import { slackTokens } from "#tiller/settings/environment.js";

interface Root {
  channel: string;
  ts: string;
}

const copiesAtOnce = 500;

const setup = readSetup();
const { tasks } = await serve(setup, sure(slackTokens(setup.environment.variables), "Slack's tokens"));

function heapMb(): number {
  const collect = sure(globalThis.gc, "--expose-gc");
  collect();
  collect();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** Keys and values of every table of the embedded store. */
function storedBytes(): number {
  const db = new Database(`file:${join(setup.environment.dataDir, "tiller.db")}?mode=ro`);
  const keyed = ["records", "events", "blobs"].map(
    (table) => `(SELECT total(octet_length(key) + octet_length(value)) FROM ${table})`,
  );

  const entries = "(SELECT total(octet_length(name) + octet_length(member) + 8) FROM entries)";
  const row = db.prepare(`SELECT ${[...keyed, entries].join(" + ")} AS bytes`).get();
  db.close();
  return (row as { bytes: number }).bytes;
}

const idAt = async ({ channel, ts }: Root): Promise<string> =>
  sure(await tasks.idOfThread(channel, ts), "a task");

/** A whole transition for each, which leaves the task waiting as it was. */
async function commitEach(ids: string[]): Promise<void> {
  for (const id of ids) {
    const applied = await tasks.apply(id, { type: "woke" });
    if (!applied.ok) throw new Error(`A waiting task refused a commit: ${applied.refusal.reason}`);
    // The connection to Slack needs a turn of the event loop to stay alive.
    await new Promise(setImmediate);
  }
}

/** Code that V8 compiles as it gets hot is on the heap too, and must not be counted against the tasks. */
async function warmUp(root: Root, commits: number): Promise<void> {
  await commitEach(Array<string>(commits).fill(await idAt(root)));
}

/**
 * Copies a task that waits for approval into each of the threads, as running them all through intake
 * would take minutes. A share then goes through the commit loop, so that any cache of tasks fills.
 */
async function copyInto(threads: string[], root: Root, wokenShare: number): Promise<void> {
  const { task } = sure(await tasks.get(await idAt(root)), "the task to copy");
  for (let from = 0; from < threads.length; from += copiesAtOnce) {
    const copies = threads
      .slice(from, from + copiesAtOnce)
      .map((thread, i) => ({ ...task, id: `waiting${from + i}`, thread }));
    await tasks.store.commit({
      records: copies.flatMap((copy) => [
        { op: "put", key: taskKey(copy.id), version: 0, value: copy },
        { op: "put", key: threadKey(root.channel, copy.thread), version: 0, value: copy.id },
      ]),
      indexes: copies.flatMap((copy) => indexChanges(null, copy, tasks.policy.limits)),
    });
    await commitEach(copies.slice(0, copies.length * wokenShare).map(({ id }) => id));
  }
}

const stalls = monitorEventLoopDelay();
// The system's own figure for the peak starts from that of the process that forked this one.
let peakBytes = 0;
let sampler: NodeJS.Timeout | undefined;
const sampleMemory = (): number => (peakBytes = Math.max(peakBytes, process.memoryUsage.rss()));

/** `longestStallMs` is the event loop's since the last call. CPU time is this process's own, without its children's. */
function usage(): { peakMb: number; cpuMs: number; longestStallMs: number } {
  sampler ??= setInterval(sampleMemory, 20);
  const { userCPUTime, systemCPUTime } = process.resourceUsage();
  const longestStallMs = stalls.max / 1e6;
  stalls.reset();
  stalls.enable();
  return { peakMb: sampleMemory() / 2 ** 20, cpuMs: (userCPUTime + systemCPUTime) / 1000, longestStallMs };
}

const instruments = { usage, heapMb, storedBytes, warmUp, copyInto };
export type Instruments = typeof instruments;

process.on("message", ({ name, args }: { name: keyof Instruments; args: unknown[] }) => {
  void Promise.resolve(Reflect.apply(instruments[name], null, args)).then((value) =>
    process.send?.({ value }),
  );
});
process.on("disconnect", () => process.exit(0));
process.send?.({});
