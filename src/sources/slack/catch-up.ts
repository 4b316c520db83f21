import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { holdsOf } from "../../core/kernel/waiting.js";
import type { Task } from "../../core/task.js";
import { taskLists } from "../../runtime/task-keys.js";
import { due } from "../../runtime/work.js";
import type { Outcome, SlackApi } from "../../slack/api.js";
import { SentRecord } from "../../slack/sender/record.js";
import type { IndexChange } from "../../store/store.js";
import { beginningOf } from "../beginning.js";
import type { Context } from "../context.js";
import { type SlackArrival, storeArrival } from "./input.js";
import { deletionArrival, editArrival, messageArrival, Posted } from "./messages.js";

/** Open tasks whose threads may hold something that never arrived, in the order to read them. */
const unread = "catchUp/unread";
const stateKey = "catchUp/state";
/** How far the open tasks have been listed, by when they were made. Null once they all are. */
export const CatchUpState = z.object({ listedToMs: z.number().nullable() });

const listAtOnce = 100;
/** Added to a thread's score, to put it behind every thread that has an open question. */
const noQuestion = 1e13;
const maxPages = 20;
const retryMs = 1000;
const askAgainMs = 500;

const catchUpDue = (atMs: number | null): IndexChange => due("upkeep", "catchUp/threads", atMs);

/** Asks for every open thread to be read again, and keeps asking while the store is away. */
export class CatchUpRequests {
  readonly #context: Context;
  readonly #stopping = new AbortController();
  #wanted = false;
  #asking: Promise<void> | null = null;

  constructor(context: Context) {
    this.#context = context;
  }

  request(): void {
    if (this.#stopping.signal.aborted) return;
    this.#wanted = true;
    this.#asking ??= this.#ask().finally(() => (this.#asking = null));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#asking;
  }

  async #ask(): Promise<void> {
    const { signal } = this.#stopping;
    while (this.#wanted && !signal.aborted) {
      this.#wanted = false;
      if (await this.#store().catch(() => false)) continue;
      this.#wanted = true;
      await sleep(askAgainMs, undefined, { signal }).catch(() => {});
    }
  }

  async #store(): Promise<boolean> {
    const { store, now } = this.#context.tasks;
    const version = (await store.get(stateKey))?.version ?? 0;
    return store.commit({
      records: [{ op: "put", key: stateKey, version, value: { listedToMs: 0 } }],
      indexes: [catchUpDue(now())],
    });
  }
}

/** Does one step of reading threads again. A new request meanwhile fails its commit, so no thread is skipped. */
export async function catchUp(context: Context): Promise<void> {
  const { store, now } = context.tasks;
  const stored = await store.get(stateKey);
  const { listedToMs } = CatchUpState.parse(stored?.value ?? { listedToMs: null });
  const record = { key: stateKey, version: stored?.version ?? 0 };
  if (listedToMs === null) {
    await store.commit({ records: [{ op: "check", ...record }], indexes: await readNext(context) });
    return;
  }

  const page = await store.range(taskLists.open, { min: listedToMs, limit: listAtOnce });
  const lastMs = page.length < listAtOnce ? null : (page.at(-1)?.score ?? null);
  const indexes = [catchUpDue(now())];
  // A page ends on a whole millisecond, which several tasks can share.
  const sharing =
    lastMs === null
      ? []
      : await store.range(taskLists.open, { min: lastMs, max: lastMs, limit: 100 * listAtOnce });
  for (const { member, score } of [...page, ...sharing]) {
    const task = (await context.tasks.get(member))?.task;
    const asking = task && holdsOf(task, "questions").length > 0;
    indexes.push({ index: unread, member, score: (asking ? 0 : noQuestion) - score });
  }
  const value = { listedToMs: lastMs === null ? null : lastMs + 1 };
  await store.commit({ records: [{ op: "put", ...record, value }], indexes });
}

async function readNext(context: Context): Promise<IndexChange[]> {
  const { store, now } = context.tasks;
  const [next] = await store.range(unread, { limit: 1 });
  if (!next) return [catchUpDue(null)];
  // A thread that cannot be read now is moved back in the list, so that it does not hold up the others.
  const score = next.score < 0 ? now() : next.score + noQuestion;
  const later = [{ index: unread, member: next.member, score }, catchUpDue(now() + retryMs)];
  const task = (await context.tasks.get(next.member))?.task;
  if (task?.thread === null) {
    const { pending, root } = (await SentRecord.load(store, task.id)).value;
    // Its thread may be there, with replies, though the sender has yet to say so.
    if (pending || root) return later;
  }
  const missed = task?.thread ? await missedIn(context, task, task.thread) : null;
  if (missed && !missed.ok && missed.kind === "limited") return [catchUpDue(now() + missed.retryAfterMs)];
  if (missed && !missed.ok && missed.kind === "unknown") return later;
  for (const arrival of missed?.ok ? missed.value : []) await storeArrival(context, arrival);
  return [{ index: unread, member: next.member, score: null }, catchUpDue(now())];
}

/** Everything that should have arrived from a thread. The inbox knows which of it did. */
async function missedIn(
  { api, tasks }: Context,
  task: Task,
  thread: string,
): Promise<Outcome<SlackArrival[]>> {
  const channel = task.channel.id;
  const { afterTs } = await beginningOf(tasks.store, task.id);
  // Known before the thread is read, so that one which is absent from it was deleted.
  const replies = holdsOf(task, "questions").flatMap(({ subject }) => subject.replies.map(({ id }) => id));
  const cards = Object.values((await SentRecord.load(tasks.store, task.id)).value.cards).flatMap(
    ({ ts }) => ts ?? [],
  );

  const read = await wholeThread(api, channel, thread);
  if (!read.ok) {
    const gone = read.kind === "refused" && read.error === "thread_not_found";
    return gone ? { ok: true, value: [deletionArrival(channel, thread, thread)] } : read;
  }
  const messages = [...read.value.values()].filter(({ subtype }) => subtype !== "tombstone");
  const present = new Set(messages.map(({ ts }) => ts));
  const arrivals = [
    ...messages
      .filter(({ ts }) => ts !== thread && Number(ts) > Number(afterTs))
      .flatMap((message) => [
        messageArrival(channel, message, api.identity),
        message.edited ? editArrival(channel, message, api.identity, message.edited.ts) : null,
      ]),
    ...[...replies, ...cards]
      .filter((ts) => /^\d+\.\d+$/.test(ts) && !present.has(ts))
      .map((ts) => deletionArrival(channel, thread, ts)),
  ];
  return { ok: true, value: arrivals.filter((arrival) => arrival !== null) };
}

async function wholeThread(
  api: SlackApi,
  channel: string,
  thread: string,
): Promise<Outcome<Map<string, Posted>>> {
  const byTs = new Map<string, Posted>();
  let cursor: string | undefined;
  for (let page = 0; page < maxPages; page++) {
    const args = { channel, ts: thread, limit: 500, cursor };
    const reply = await api.call("conversations.replies", args, { progress: page === 0 });
    if (!reply.ok) return reply;
    for (const raw of reply.value.messages ?? []) {
      const { data } = Posted.safeParse(raw);
      if (data) byTs.set(data.ts, { ...data, thread_ts: thread });
    }
    cursor = reply.value.response_metadata?.next_cursor;
    if (!cursor) return { ok: true, value: byTs };
  }
  return { ok: false, kind: "refused", error: "thread_too_long" };
}
