import { z } from "zod";
import { buttonsOf, textOf } from "../../src/playground/slack/reading.js";
import type { LocalSlack } from "../../src/playground/slack/server.js";
import { APP, type Message } from "../../src/playground/slack/shapes.js";
import { type CardKind, kindOf } from "../support/cards.js";
import { type Installation, price } from "./installation.js";
import type { ModelCall } from "./vendor.js";

/** All that the counts go by. It comes from Slack, the vendor, the deploy target and the help desk, and none from Tiller. */
export interface Records {
  /** Tiller's messages as they stand. */
  cards: Card[];
  /** Every text that Slack accepted as an update of a message. */
  updates: { ts: string; text: string; atMs: number }[];
  /** What only one person was shown. */
  refusals: { thread: string | null; user: string; text: string; atMs: number }[];
  /** Commands, mentions and replies that were acknowledged. */
  sayings: { kind: "command" | "mention" | "reply"; thread: string | null; user: string; text: string }[];
  clicks: Click[];
  bills: { task: string; role: string; atMs: number; usd: number }[];
  /** The task of each run of the action. */
  deploys: string[];
  /** The task of each comment that reached the help desk. */
  comments: string[];
}

export interface Card {
  ts: string;
  thread: string;
  /** The key in its metadata, which uploads lack. */
  mark: string | null;
  kind: CardKind | undefined;
  text: string;
  buttons: string[];
  files: { name: string; content: string }[];
}

export interface Click {
  card: string;
  thread: string;
  user: string;
  action: string;
  atMs: number;
  acknowledged: boolean;
}

const Command = z.object({ user_id: z.string(), text: z.string() });
const Said = z.object({
  event: z.object({
    user: z.string(),
    text: z.string(),
    ts: z.string(),
    thread_ts: z.string().optional(),
    subtype: z.undefined().optional(),
  }),
});
const Pressed = z.object({
  user: z.object({ id: z.string() }),
  container: z.object({ message_ts: z.string(), thread_ts: z.string() }),
  actions: z.tuple([z.object({ action_id: z.string() })]),
});

export function recordsOf({ slack, vendor, target, desk, callerOf }: Installation): Records {
  return {
    cards: slack.team.messages
      .all()
      .flatMap((message) => (message.user === APP.userId ? cardOf(slack, message) : [])),
    updates: slack.calls
      .filter(({ method, error }) => method === "chat.update" && !error)
      .map(({ args, atMs }) => ({
        atMs,
        ts: String(args.ts),
        text: textOf({ blocks: JSON.parse(String(args.blocks)) }),
      })),
    refusals: slack.team.ephemerals.all().map((message) => ({
      thread: message.thread_ts ?? null,
      user: message.visibleTo,
      text: textOf(message),
      atMs: Number(message.ts) * 1000,
    })),
    sayings: sayingsOf(slack),
    clicks: clicksOf(slack),
    bills: billsOf(vendor.calls, callerOf),
    deploys: [...target.runs],
    comments: desk.comments.map(({ id }) => id),
  };
}

/** What a model writes in the second or less that a call lasts here. */
const outputOfLostCall = 100;

const callLastsMs = 1000;

/**
 * A costly answer stands for minutes of reasoning, and a call that was lost never got that far.
 * It was lost if it was made again, or if its process was killed or frozen during it.
 */
function billsOf(calls: ModelCall[], callerOf: Installation["callerOf"]): Records["bills"] {
  const keyOf = ({ task, role, stage, step, round, turn }: ModelCall) =>
    [task, role, stage, step, round, turn].join(" ");
  const last = new Map(calls.map((call) => [keyOf(call), call]));
  return calls.map((call) => {
    const { task, role, atMs, request } = call;
    const { usage } = request;
    const prompt = usage ? usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens : 0;
    const isLost =
      last.get(keyOf(call)) !== call ||
      callerOf(call).stoppedAtMs.some((stopMs) => Math.abs(stopMs - atMs) <= callLastsMs);
    const output = Math.min(usage?.outputTokens ?? 0, isLost ? outputOfLostCall : Infinity);
    return { task, role, atMs, usd: (prompt * price.input + output * price.output) / 1e6 };
  });
}

function cardOf(slack: LocalSlack, message: Message): Card {
  const { ts, thread_ts: thread = ts, metadata, files = [] } = message;
  return {
    ts,
    thread,
    mark: metadata ? String(metadata.event_payload.card) : null,
    kind: kindOf(message),
    text: textOf(message),
    buttons: buttonsOf(message),
    files: files.map((file) => ({ name: file.name ?? "", content: slack.contentOf(file).toString() })),
  };
}

function sayingsOf(slack: LocalSlack): Records["sayings"] {
  const sayings = new Map<string, Records["sayings"][number]>();
  for (const { type, payload } of slack.deliveries.filter(({ acknowledged }) => acknowledged)) {
    if (type === "slash_commands") {
      const { user_id: user, text } = Command.parse(payload);
      sayings.set(text, { kind: "command", thread: null, user, text });
    }
    const event = Said.safeParse(payload).data?.event;
    if (!event || event.user === APP.userId) continue;
    const { user, text, ts, thread_ts: thread = ts } = event;
    sayings.set(ts, { kind: text.includes(APP.userId) ? "mention" : "reply", thread, user, text });
  }
  return [...sayings.values()];
}

function clicksOf(slack: LocalSlack): Click[] {
  return slack.deliveries
    .filter(({ type }) => type === "interactive")
    .map(({ payload, atMs, acknowledged }) => {
      const { user, container, actions } = Pressed.parse(payload);
      const { message_ts: card, thread_ts: thread } = container;
      return { card, thread, user: user.id, action: actions[0].action_id, atMs, acknowledged };
    });
}
