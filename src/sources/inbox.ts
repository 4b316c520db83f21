import { longestDelayMs } from "../runtime/clock-changes.js";
import { Turns } from "../runtime/turns.js";
import type { Handler, Handlers } from "../runtime/work.js";
import type { Failure } from "../slack/api.js";
import { type RecordChange, StoreUnavailable } from "../store/store.js";
import { type Context, speakingTo } from "./context.js";
import {
  type Entry,
  entryDue,
  expireKeys,
  expiryDue,
  finished,
  firstInQueue,
  isIn,
  loadEntry,
  postponed,
  unchanged,
} from "./entries.js";
import { finish, type Handled, type Handling } from "./handling.js";
import { sendPrivately } from "./private-reply.js";
import { troubleMessage } from "./replies.js";
import type { Source } from "./source.js";

/** Tries in all, by what went wrong last. Slack's silence is waited out for about two minutes. */
const inputTries = { refused: 1, bug: 3, unknown: 10, limited: 1000 };
/** About as long as a response URL lives. */
const replyTries = 70;

export interface Inbox {
  /** The inbox's due work, and every source's. */
  handlers: Handlers;
  start(): Promise<void>;
  stop(): Promise<void>;
}

export function openInbox(context: Context, sources: Source[]): Inbox {
  const { store, now } = context.tasks;
  const beforeExpiry = async (keys: string[]): Promise<RecordChange[]> =>
    (await Promise.all(sources.map(async (source) => (await source.beforeExpiry?.(keys)) ?? []))).flat();
  return {
    handlers: {
      ...Object.fromEntries(sources.flatMap(({ handlers }) => Object.entries(handlers))),
      inbox: inboxHandler(context, sources),
      expireKeys: () => expireKeys(store, now(), beforeExpiry),
    },
    async start() {
      await store.commit({ indexes: [expiryDue(now())] });
      for (const source of sources) await source.start?.();
    },
    async stop() {
      await Promise.all(sources.map(async (source) => source.stop?.()));
    },
  };
}

/** Each input is due by itself, and whichever runs first works through those ahead of it in its queue. */
function inboxHandler(context: Context, sources: Source[]): Handler {
  const { store } = context.tasks;
  const turns = new Turns();
  return async (key) => {
    const entry = await loadEntry(store, key);
    if (isIn(entry, "replying")) return reply(context, entry);
    if (isIn(entry, "queued"))
      return turns.take(entry.state.queue, () => handleFirst(context, sources, entry));
    await store.commit({
      records: [unchanged({ key, version: entry?.version ?? 0 })],
      indexes: [entryDue(key, null)],
    });
  };
}

async function handleFirst(context: Context, sources: Source[], due: Entry<"queued">): Promise<void> {
  const { store, now } = context.tasks;
  const key = await firstInQueue(store, due.state.queue);
  const entry = key === null ? null : await loadEntry(store, key);
  if (!isIn(entry, "queued")) return;
  const { notBeforeMs } = entry.state;
  // A longer wait than any retry's means that the clock has been set back.
  if (notBeforeMs <= now() || notBeforeMs > now() + longestDelayMs.inbox)
    return attempt(await speakingTo({ ...context, entry }, entry.state.input.author?.user), sources);
  await store.commit({
    records: [unchanged(due), unchanged(entry)],
    indexes: [entryDue(due.key, notBeforeMs)],
  });
}

/** Every try is counted, so an input that can never be handled does not block its thread for long. */
async function attempt(handling: Handling, sources: Source[]): Promise<void> {
  const { entry, tasks, logger } = handling;
  const { input, failures } = entry.state;
  const failure = await passToSource(handling, sources).catch((error: unknown) => {
    if (error instanceof StoreUnavailable) throw error;
    logger.error({ err: error, key: entry.key }, "An input could not be handled");
    return null;
  });
  if (failure === undefined) return;
  if (failures + 1 < inputTries[failure?.kind ?? "bug"]) {
    await tasks.store.commit(postponed(entry, tasks.now() + waitMs(failure, failures)));
    return;
  }
  logger.warn({ key: entry.key, kind: input.kind, failure }, "An input was refused after its last try");
  await finish(handling, troubleMessage(failure, handling.t));
}

async function passToSource(handling: Handling, sources: Source[]): Promise<Handled> {
  const { source: name, input } = handling.entry.state;
  const source = sources.find((each) => each.name === name);
  if (!source) throw new Error(`The inbox holds an input from "${name}", which is not a running source.`);
  return source.handle(handling, source.input.parse(input));
}

async function reply(context: Context, entry: Entry<"replying">): Promise<void> {
  const { tasks, logger } = context;
  const { failures } = entry.state;
  const sent = await sendPrivately(context, entry.state.reply);
  if (!sent.ok && sent.kind !== "refused" && failures + 1 < replyTries) {
    await tasks.store.commit(postponed(entry, tasks.now() + waitMs(sent, failures)));
    return;
  }
  if (!sent.ok) logger.warn({ key: entry.key, failure: sent }, "A private reply could not be delivered");
  await tasks.store.commit(finished(entry, null, tasks.now()));
}

function waitMs(failure: Failure | null, failures: number): number {
  return failure?.kind === "limited" ? failure.retryAfterMs : Math.min(250 * 2 ** failures, 30_000);
}
