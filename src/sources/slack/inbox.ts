import { Turns } from "../../runtime/turns.js";
import type { Handler } from "../../runtime/work.js";
import { StoreUnavailable } from "../../store/store.js";
import type { Failure } from "../../slack/api.js";
import type { Context } from "./context.js";
import {
  type Entry,
  entryDue,
  finished,
  firstInQueue,
  isIn,
  loadEntry,
  postponed,
  unchanged,
} from "./entries.js";
import { finish, type Handling } from "./handling.js";
import { sendPrivately } from "./private-reply.js";
import { route } from "./route.js";
import { troubleMessage } from "./wording.js";

/** Tries in all, by what went wrong last. Slack's silence is waited out for about two minutes. */
const inputTries = { refused: 1, bug: 3, unknown: 10, limited: 1000 };
/** About as long as a response URL lives. */
const replyTries = 70;

/** Each input is due by itself, and whichever runs first works through those ahead of it in its queue. */
export function inboxHandler(context: Context): Handler {
  const { store } = context.tasks;
  const turns = new Turns();
  return async (key) => {
    const entry = await loadEntry(store, key);
    if (isIn(entry, "replying")) return reply(context, entry);
    if (isIn(entry, "queued")) return turns.take(entry.state.queue, () => handleFirst(context, entry));
    await store.commit({
      records: [unchanged({ key, version: entry?.version ?? 0 })],
      indexes: [entryDue(key, null)],
    });
  };
}

async function handleFirst(context: Context, due: Entry<"queued">): Promise<void> {
  const { store, now } = context.tasks;
  const key = await firstInQueue(store, due.state.queue);
  const entry = key === null ? null : await loadEntry(store, key);
  if (!isIn(entry, "queued")) return;
  const { notBeforeMs } = entry.state;
  if (notBeforeMs <= now()) return attempt({ ...context, entry });
  await store.commit({
    records: [unchanged(due), unchanged(entry)],
    indexes: [entryDue(due.key, notBeforeMs)],
  });
}

/** Every try is counted, so an input that can never be handled does not block its thread for long. */
async function attempt(handling: Handling): Promise<void> {
  const { entry, tasks, logger } = handling;
  const { input, failures } = entry.state;
  const failure = await route(handling).catch((error: unknown) => {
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
  await finish(handling, troubleMessage(failure));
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
