import { stageName, type Task } from "../../core/task.js";
import { listFailures } from "../../memory/failures.js";
import { noStats, readStats } from "../../memory/stats.js";
import { spendText } from "../../reports/amounts.js";
import { figuresOf } from "../../reports/figures.js";
import { table } from "../../reports/terminal.js";
import { taskLists } from "../../runtime/task-keys.js";
import { say } from "../../text/sentence.js";
import { findTask, reading } from "../data.js";
import { readSetup } from "../setup.js";

interface Options {
  json?: boolean;
  limit: number;
}

const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));
const minuteOf = (atMs: number): string => new Date(atMs).toISOString().slice(0, 16).replace("T", " ");

export function stats({ json }: Pick<Options, "json">): Promise<void> {
  return reading(readSetup(), async (store, place) => {
    const totals = store ? await readStats(store, null) : noStats();
    if (json) return printJson(totals);
    console.log(
      `From ${place.name}\n\n${table(figuresOf(totals).map(({ label, value }) => [label, value]))}`,
    );
  });
}

export function tasks({ json, limit }: Options): Promise<void> {
  return reading(readSetup(), async (store, place) => {
    const entries = (await store?.range(taskLists.all, { limit, descending: true })) ?? [];
    const found = store ? await Promise.all(entries.map(({ member }) => findTask(store, member))) : [];
    const listed = found.filter((task) => task !== null).map(summaryOf);
    if (json) return printJson(listed);
    if (listed.length === 0) return console.log(`There are no tasks in ${place.name}.`);
    const rows = listed.map(({ id, createdAtMs, state, channel, spent, title }) => [
      id,
      minuteOf(createdAtMs),
      state,
      channel.name || channel.id,
      spendText(spent),
      title,
    ]);
    console.log(table([["Task", "Started (UTC)", "State", "Channel", "Cost", "Title"], ...rows]));
  });
}

type Summary = Pick<Task, "id" | "title" | "channel" | "thread" | "requester" | "createdAtMs" | "spent">;

function summaryOf(task: Task): Summary & { state: string } {
  const { id, title, channel, thread, requester, createdAtMs, spent } = task;
  return { id, title, state: stateOf(task), channel, thread, requester, createdAtMs, spent };
}

function stateOf(task: Task): string {
  if (task.phase.name === "ended") return task.phase.ending;
  const doing = task.paused ? "paused" : task.effects.length > 0 ? "working" : "waiting";
  const stage = stageName(task);
  return stage ? `${doing} (${stage})` : doing;
}

export function failures({ json, limit }: Options): Promise<void> {
  return reading(readSetup(), async (store, place) => {
    const found = store ? await listFailures(store, null, limit) : [];
    const listed = found.map((failure) => ({ ...failure, diagnosis: say(failure.diagnosis) }));
    if (json) return printJson(listed);
    if (listed.length === 0) return console.log(`There are no failures in ${place.name}.`);
    const rows = listed.map(({ taskId, atMs, title, step, diagnosis }) => [
      taskId,
      minuteOf(atMs),
      `${title}${step === null ? "" : `, at ${step}`}: ${diagnosis}`,
    ]);
    console.log(table([["Task", "When (UTC)", "Failure"], ...rows]));
  });
}
