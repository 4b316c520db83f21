import { z } from "zod";
import { due } from "../../runtime/work.js";
import type { Commit, IndexChange, RecordChange, Store } from "../../store/store.js";
import type { Message } from "../../slack/cards/card.js";
import { type Arrival, Author, Input } from "./input.js";

export const PrivateReply = z.object({ to: Author, message: z.custom<Message>() });
export type PrivateReply = z.infer<typeof PrivateReply>;

const tries = { failures: z.number(), notBeforeMs: z.number() };

/** An input's life in the inbox. Once it is handled only its key is left, to recognise a repeat by. */
const State = z.discriminatedUnion("phase", [
  z.object({ phase: z.literal("queued"), queue: z.string(), input: Input, atMs: z.number(), ...tries }),
  z.object({ phase: z.literal("replying"), reply: PrivateReply, ...tries }),
  z.object({ phase: z.literal("handled") }),
]);
type State = z.infer<typeof State>;

export interface Entry<P extends State["phase"] = State["phase"]> {
  key: string;
  version: number;
  state: State & { phase: P };
}

const entryKey = (key: string): string => `inbox/${key}`;
const queueIndex = (queue: string): string => `inbox/queue/${queue}`;
const handledIndex = "inbox/handled";
/** Holds the timestamp of the newest message whose key has expired. */
const horizonKey = "inbox/horizon";

/** Slack retries an event for a day at most. */
const keepKeysMs = 3 * 24 * 60 * 60_000;
const expireEveryMs = 60 * 60_000;
const expireAtOnce = 200;

export function entryDue(key: string, atMs: number | null): IndexChange {
  return due("inbox", `inbox/${key}`, atMs);
}

let lastPlace = 0;

/** One commit, which changes nothing if the key is known. */
export async function enqueue(store: Store, { key, queue, input }: Arrival, atMs: number): Promise<void> {
  // Several inputs can arrive within a millisecond.
  lastPlace = Math.max(lastPlace + 1, atMs * 1000);
  const value: State = { phase: "queued", queue, input, atMs, failures: 0, notBeforeMs: 0 };
  await store.commit({
    records: [{ op: "put", key: entryKey(key), version: 0, value }],
    indexes: [{ index: queueIndex(queue), member: key, score: lastPlace }, entryDue(key, atMs)],
  });
}

export async function loadEntry(store: Store, key: string): Promise<Entry | null> {
  const stored = await store.get(entryKey(key));
  return stored ? { key, version: stored.version, state: State.parse(stored.value) } : null;
}

export function isIn<P extends State["phase"]>(entry: Entry | null, phase: P): entry is Entry<P> {
  return entry?.state.phase === phase;
}

export async function firstInQueue(store: Store, queue: string): Promise<string | null> {
  const [first] = await store.range(queueIndex(queue), { limit: 1 });
  return first?.member ?? null;
}

export function unchanged({ key, version }: Pick<Entry, "key" | "version">): RecordChange {
  return { op: "check", key: entryKey(key), version };
}

/** Takes an entry off its queue, and its text out of the store. A reply is all that it then owes. */
export function finished(
  entry: Entry,
  reply: PrivateReply | null,
  atMs: number,
): Required<Omit<Commit, "blobs">> {
  const { key, version, state } = entry;
  const value: State = reply
    ? { phase: "replying", reply, failures: 0, notBeforeMs: 0 }
    : { phase: "handled" };
  const indexes = [entryDue(key, reply ? atMs : null)];
  if (state.phase === "queued") indexes.push({ index: queueIndex(state.queue), member: key, score: null });
  if (!reply) indexes.push({ index: handledIndex, member: key, score: atMs });
  return { records: [{ op: "put", key: entryKey(key), version, value }], indexes };
}

export function postponed({ key, version, state }: Entry<"queued" | "replying">, untilMs: number): Commit {
  const value: State = { ...state, failures: state.failures + 1, notBeforeMs: untilMs };
  return { records: [{ op: "put", key: entryKey(key), version, value }], indexes: [entryDue(key, untilMs)] };
}

/** True of a message so old that its key may have expired, which therefore counts as a repeat. */
export async function isPastHorizon(store: Store, ts: string): Promise<boolean> {
  return Number(ts) <= z.number().parse((await store.get(horizonKey))?.value ?? 0);
}

export function expiryDue(atMs: number): IndexChange {
  return due("upkeep", "expireKeys/inbox", atMs);
}

export async function expireKeys(store: Store, nowMs: number): Promise<void> {
  const old = await store.range(handledIndex, { max: nowMs - keepKeysMs, limit: expireAtOnce });
  const entries = await Promise.all(old.map(({ member }) => loadEntry(store, member)));
  const horizon = await store.get(horizonKey);
  const times = old.map(({ member }) => Number(/^message\/.*\/([\d.]+)$/.exec(member)?.[1] ?? 0));
  const value = Math.max(z.number().parse(horizon?.value ?? 0), ...times);
  await store.commit({
    records: [
      { op: "put", key: horizonKey, version: horizon?.version ?? 0, value },
      ...entries.flatMap((entry): RecordChange[] =>
        entry ? [{ op: "delete", key: entryKey(entry.key), version: entry.version }] : [],
      ),
    ],
    indexes: [
      ...old.map(({ member }) => ({ index: handledIndex, member, score: null })),
      expiryDue(old.length < expireAtOnce ? nowMs + expireEveryMs : nowMs),
    ],
  });
}
