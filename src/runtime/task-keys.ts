import { callsModel, type Effect } from "../core/kernel/effect.js";
import { dueEffects } from "../core/kernel/scheduling.js";
import { wakeAtMs } from "../core/kernel/waiting.js";
import type { Limits } from "../core/policy.js";
import type { Task } from "../core/task.js";
import type { IndexChange } from "../store/store.js";
import { due, type Lane } from "./work.js";

export const taskKey = (id: string): string => `task/${id}`;

/** Holds the id of a thread's one task. */
export const threadKey = (channel: string, thread: string): string => `thread/${channel}/${thread}`;

/** Each lists task ids by when the task was made, but `ended`, which goes by when it ended. */
export const taskLists = {
  all: "tasks/all",
  open: "tasks/open",
  ended: "tasks/ended",
  /** Those with a hold open, which an ended task can have too. */
  holding: "tasks/holding",
  ofRequester: (person: string): string => `tasks/requester/${person}`,
  ofChannel: (channel: string): string => `tasks/channel/${channel}`,
};

function laneOf(effect: Effect): Lane {
  return callsModel(effect) ? "model" : "workspace";
}

/** Every index entry that follows from a task's state. */
function entriesOf(task: Task | null, limits: Limits): Map<string, IndexChange> {
  if (!task) return new Map();
  const { id, phase, createdAtMs } = task;
  const listed = (index: string, score: number | null): IndexChange => ({ index, member: id, score });
  const entries = [
    listed(taskLists.all, createdAtMs),
    phase.name === "ended" ? listed(taskLists.ended, phase.atMs) : listed(taskLists.open, createdAtMs),
    listed(taskLists.holding, task.holds.length > 0 ? createdAtMs : null),
    listed(taskLists.ofRequester(task.requester), createdAtMs),
    listed(taskLists.ofChannel(task.channel.id), createdAtMs),
    due("upkeep", `wake/${id}`, wakeAtMs(task, limits)),
    ...dueEffects(task).map((effect) => due(laneOf(effect), `effect/${id}/${effect.id}`, effect.dueAtMs)),
  ];
  return new Map(
    entries.filter(({ score }) => score !== null).map((entry) => [`${entry.index} ${entry.member}`, entry]),
  );
}

/** Null stands for a task that is not there: not yet, or no longer. */
export function indexChanges(before: Task | null, after: Task | null, limits: Limits): IndexChange[] {
  const old = entriesOf(before, limits);
  const now = entriesOf(after, limits);
  return [
    ...[...old].filter(([key]) => !now.has(key)).map(([, entry]) => ({ ...entry, score: null })),
    ...[...now].filter(([key, { score }]) => old.get(key)?.score !== score).map(([, entry]) => entry),
  ];
}
