import { Schedule } from "../../core/schedule/schedule.js";
import { timedAtIndex } from "../../runtime/clock-changes.js";
import { due } from "../../runtime/work.js";
import type { Commit, IndexChange, RecordChange, Store } from "../../store/store.js";

export interface StoredSchedule {
  schedule: Schedule;
  version: number;
}

const scheduleKey = (id: string): string => `schedule/${id}`;
const workId = (id: string): string => `schedule/${id}`;

export const scheduleLists = {
  ofOwner: (person: string): string => `schedules/owner/${person}`,
  ofChannel: (channel: string): string => `schedules/channel/${channel}`,
};

export function scheduleDue(id: string, atMs: number | null): IndexChange {
  return due("upkeep", workId(id), atMs);
}

export async function loadSchedule(store: Store, id: string): Promise<StoredSchedule | null> {
  const stored = await store.get(scheduleKey(id));
  return stored ? { schedule: Schedule.parse(stored.value), version: stored.version } : null;
}

export async function listSchedules(store: Store, list: string, limit: number): Promise<Schedule[]> {
  const entries = await store.range(list, { limit });
  const found = await Promise.all(entries.map(({ member }) => loadSchedule(store, member)));
  return found.flatMap((each) => each?.schedule ?? []);
}

export function unchangedSchedule(id: string, stored: StoredSchedule | null): RecordChange {
  return { op: "check", key: scheduleKey(id), version: stored?.version ?? 0 };
}

/** The record, its lists and its timer, as one version-checked change. A null `after` deletes it. */
export function scheduleChange(
  id: string,
  before: StoredSchedule | null,
  after: Schedule | null,
  nowMs: number,
): Commit {
  const [key, version] = [scheduleKey(id), before?.version ?? 0];
  const listsOf = (schedule?: Schedule | null): string[] =>
    schedule ? [scheduleLists.ofOwner(schedule.owner), scheduleLists.ofChannel(schedule.channel.id)] : [];
  const nextMs = after?.state.name === "active" ? after.state.nextMs : null;
  const lists = listsOf(after);
  const left = listsOf(before?.schedule).filter((list) => !lists.includes(list));
  return {
    records: [after ? { op: "put", key, version, value: after } : { op: "delete", key, version }],
    indexes: [
      ...left.map((index) => ({ index, member: id, score: null })),
      ...lists.map((index) => ({ index, member: id, score: 0 })),
      scheduleDue(id, nextMs),
      { index: timedAtIndex, member: workId(id), score: nextMs === null ? null : nowMs },
    ],
  };
}

export function together(...commits: Commit[]): Commit {
  return {
    records: commits.flatMap(({ records = [] }) => records),
    indexes: commits.flatMap(({ indexes = [] }) => indexes),
  };
}
