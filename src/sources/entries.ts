import { z } from "zod";
import { due } from "../runtime/work.js";
import type { Commit, IndexChange, RecordChange, Store } from "../store/store.js";
import { type Arrival, Author, SourceInput } from "./arrival.js";
import { Reply } from "./replies.js";

export const PrivateReply = z.object({ to: Author, message: Reply });
export type PrivateReply = z.infer<typeof PrivateReply>;

const tries = { failures: z.number(), notBeforeMs: z.number() };

/** An input's life in the inbox. Once it is handled only its key is left, to recognise a repeat by. */
const State = z.discriminatedUnion("phase", [
  z.object({
    phase: z.literal("queued"),
    // Format 1 had no other source, and did not name it.
    source: z.string().default("slack"),
    queue: z.string(),
    input: SourceInput,
    atMs: z.number(),
    ...tries,
  }),
  z.object({ phase: z.literal("replying"), reply: PrivateReply, ...tries }),
  z.object({ phase: z.literal("handled") }),
]);
type State = z.infer<typeof State>;

export interface Entry<P extends State["phase"] = State["phase"]> {
  key: string;
  version: number;
  state: State & { phase: P };
}

type Changes = Required<Pick<Commit, "records" | "indexes">>;

const entryKey = (key: string): string => `inbox/${key}`;
const queueIndex = (queue: string): string => `inbox/queue/${queue}`;
const handledIndex = "inbox/handled";

/** Slack retries an event for a day at most. */
const keepKeysMs = 3 * 24 * 60 * 60_000;
const expireEveryMs = 60 * 60_000;
const expireAtOnce = 200;

export function entryDue(key: string, atMs: number | null): IndexChange {
  return due("inbox", `inbox/${key}`, atMs);
}

let lastPlace = 0;

/** Puts an input in the inbox. A source can add its own changes, such as a cursor. A known key fails the commit. */
export function enqueued(source: string, { key, queue, input }: Arrival, atMs: number): Changes {
  // Several inputs can arrive within a millisecond.
  lastPlace = Math.max(lastPlace + 1, atMs * 1000);
  const value: State = { phase: "queued", source, queue, input, atMs, failures: 0, notBeforeMs: 0 };
  return {
    records: [{ op: "put", key: entryKey(key), version: 0, value }],
    indexes: [{ index: queueIndex(queue), member: key, score: lastPlace }, entryDue(key, atMs)],
  };
}

/** One commit, which changes nothing if the key is known. */
export async function enqueue(store: Store, source: string, arrival: Arrival, atMs: number): Promise<void> {
  await store.commit(enqueued(source, arrival, atMs));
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

/** Takes an entry off its queue, and its text out of the store. Only its private reply, if it has one, is left to send. */
export function finished(entry: Entry, reply: PrivateReply | null, atMs: number): Changes {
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

export function expiryDue(atMs: number): IndexChange {
  return due("upkeep", "expireKeys/inbox", atMs);
}

export async function expireKeys(
  store: Store,
  nowMs: number,
  beforeExpiry: (keys: string[]) => Promise<RecordChange[]>,
): Promise<void> {
  const old = await store.range(handledIndex, { max: nowMs - keepKeysMs, limit: expireAtOnce });
  const entries = await Promise.all(old.map(({ member }) => loadEntry(store, member)));
  const remembered = await beforeExpiry(old.map(({ member }) => member));
  await store.commit({
    records: [
      ...remembered,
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
