import { z } from "zod";
import type { Task } from "../../core/task.js";
import { due } from "../../runtime/work.js";
import {
  type Commit,
  type IndexChange,
  type RecordChange,
  type Store,
  StoreUnavailable,
} from "../../store/store.js";

/** Where a message is. With no thread it is at the top level; a person's id stands for their DM. */
export const Place = z.object({ channel: z.string(), thread: z.string().nullable() });
export type Place = z.infer<typeof Place>;

export function addressOf({ thread }: Place): { thread_ts: string } | Record<string, never> {
  return thread === null ? {} : { thread_ts: thread };
}

const Shown = z.object({
  /** Null for what is never updated, and for a card that Slack refused to post. */
  ts: z.string().nullable(),
  stamp: z.string(),
  /** Of a message's content. An upload has the id of its first file. */
  hash: z.string(),
  /** Slack's code for why it will not show this content. */
  refused: z.string().nullable(),
});
export type Shown = z.infer<typeof Shown>;

/** A post or an upload that may have happened. */
const PendingPost = z.object({
  key: z.string(),
  stamp: z.string(),
  hash: z.string(),
  place: Place,
  fileIds: z.array(z.string()),
  sinceMs: z.number(),
});
export type PendingPost = z.infer<typeof PendingPost>;

/** What the sender knows Slack to show of one task. */
const Sent = z.object({
  cards: z.record(z.string(), Shown).default({}),
  /** The message with which the sender opened the thread. */
  root: z.string().nullable().default(null),
  pending: PendingPost.nullable().default(null),
  /** Posts that were not found and so were repeated. They are looked for again, in case Slack showed them late. */
  duplicateChecks: z.array(z.object({ pending: PendingPost, atMs: z.number() })).default([]),
  /** Files that Slack has taken for a card, and that are not shared yet. */
  staged: z
    .object({ key: z.string(), fileIds: z.array(z.string()) })
    .nullable()
    .default(null),
  progressAtMs: z.number().default(0),
  /** Calls in a row that Slack did not answer. */
  failures: z.number().default(0),
  /** How often each thing has failed since the last post, while Slack answered other calls. */
  tries: z.record(z.string(), z.number()).default({}),
});
export type Sent = z.infer<typeof Sent>;

const sentKey = (taskId: string): string => `sent/${taskId}`;
const maxTries = 20;

/** Tasks with a hold that is not in Slack yet, by when it opened. */
export const unpostedHolds = "sender/holds";

/** Tasks whose first message may be in this channel, though they do not know their thread yet. */
export const openingIn = (channel: string): string => `sender/opening/${channel}`;

export function sendDue(taskId: string, atMs: number | null): IndexChange {
  return due("slack", `send/${taskId}`, atMs);
}

export class SentRecord {
  readonly #store: Store;
  readonly #key: string;
  #version = 0;
  value = Sent.parse({});

  private constructor(store: Store, taskId: string) {
    this.#store = store;
    this.#key = sentKey(taskId);
  }

  static async load(store: Store, taskId: string): Promise<SentRecord> {
    const record = new SentRecord(store, taskId);
    await record.#read();
    return record;
  }

  /** False, with nothing written, if someone else changed the record since it was read. */
  async claim(change: (sent: Sent) => void, indexes: IndexChange[] = []): Promise<boolean> {
    const value = structuredClone(this.value);
    change(value);
    const records: RecordChange[] = [{ op: "put", key: this.#key, version: this.#version, value }];
    if (!(await this.#store.commit({ records, indexes }))) return false;
    this.value = value;
    this.#version += 1;
    return true;
  }

  /** For what has happened in Slack, which must be recorded whatever else has changed. */
  async note(change: (sent: Sent) => void, indexes: IndexChange[] = []): Promise<void> {
    for (let tries = 0; tries < maxTries; tries++) {
      if (await this.claim(change, indexes)) return;
      const existed = this.#version > 0;
      await this.#read();
      if (existed && this.#version === 0) throw new Error(`${this.#key} was deleted while it was in use.`);
    }
    throw new StoreUnavailable(`A commit for ${this.#key} lost ${maxTries} races in a row.`);
  }

  as(op: "check" | "delete"): RecordChange {
    return { op, key: this.#key, version: this.#version };
  }

  async #read(): Promise<void> {
    const stored = await this.#store.get(this.#key);
    this.#version = stored?.version ?? 0;
    this.value = Sent.parse(stored?.value ?? {});
  }
}

/** If the deleted message was a card, has it posted again. */
export async function cardDeleted(store: Store, taskId: string, ts: string, atMs: number): Promise<void> {
  const record = await SentRecord.load(store, taskId);
  const key = Object.keys(record.value.cards).find((each) => record.value.cards[each]?.ts === ts);
  if (key === undefined) return;
  const forget = ({ cards }: Sent): void => {
    if (cards[key]?.ts === ts) delete cards[key];
  };
  await record.note(forget, [sendDue(taskId, atMs)]);
}

export async function forgetSent(store: Store, task: Task): Promise<Required<Omit<Commit, "blobs">>> {
  const unlisted = [unpostedHolds, openingIn(task.channel.id)].map((index) => ({
    index,
    member: task.id,
    score: null,
  }));
  const record = await SentRecord.load(store, task.id);
  return { records: [record.as("delete")], indexes: [sendDue(task.id, null), ...unlisted] };
}
