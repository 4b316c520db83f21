import { z } from "zod";
import type { Requested } from "../../core/events.js";
import type { Outcome } from "../../slack/api.js";
import { readText } from "../../store/read-blobs.js";
import type { Context } from "../context.js";

/** After this long a silence, a direct message starts a new conversation. */
const conversationSeconds = 12 * 60 * 60;
const lookBack = 10;

/**
 * What Tiller was last asked in a direct conversation, with its answers. Each message there starts
 * a task of its own, which hands on what it was given, so the newest earlier task has it all.
 */
export async function conversationBefore(
  { api, tasks }: Context,
  channel: string,
  ts: string,
): Promise<Outcome<NonNullable<Requested["conversation"]>>> {
  const oldest = (Number(ts) - conversationSeconds).toFixed(6);
  const history = await api.call("conversations.history", { channel, oldest, latest: ts, limit: lookBack });
  // Without the right to read history, the message is still worth answering by itself.
  if (!history.ok) return history.kind === "refused" ? { ok: true, value: [] } : history;
  const earlier = z.array(z.object({ ts: z.string() })).parse(history.value.messages ?? []);
  for (const message of earlier) {
    const taskId = await tasks.idOfThread(channel, message.ts);
    const task = taskId === null ? undefined : (await tasks.get(taskId))?.task;
    if (!task) continue;
    const blobs = tasks.blobs(task.id);
    const unanswered =
      task.quickAnswer === null ? [{ question: task.requests[0] ?? null, answer: null }] : [];
    const value = await Promise.all(
      [...task.exchanges, ...unanswered].map(async ({ question, answer }) => ({
        question: await readText(blobs, question),
        answer: await readText(blobs, answer),
      })),
    );
    return { ok: true, value };
  }
  return { ok: true, value: [] };
}
