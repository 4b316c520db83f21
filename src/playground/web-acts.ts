import type { z } from "zod";
import type { Delivery } from "./slack/courier.js";
import type { LocalSlack } from "./slack/server.js";
import { keyOf, type Message, type MessageRef } from "./slack/shapes.js";
import type { act, Outcome } from "./web-protocol.js";

type ParsedAct = z.output<typeof act>;

function outcomeOf({ acknowledged }: Delivery): Outcome {
  return acknowledged ? {} : { problem: "Tiller did not respond in time. Its log may say why." };
}

function messageAt({ team }: LocalSlack, ref: MessageRef): Message {
  const message = team.messages.get(keyOf(ref)) ?? team.ephemerals.get(keyOf(ref));
  if (!message) throw new Error("That message has been deleted.");
  return message;
}

async function send(
  slack: LocalSlack,
  user: string,
  { channel, threadTs, text, files }: Extract<ParsedAct, { type: "send" }>,
): Promise<Outcome> {
  const [typed = "", command] = /^(\/[\w-]+)(?:\s+|$)/.exec(text) ?? [];
  if (command === undefined) {
    const attached = files.map(({ name, base64 }) => ({ name, content: Buffer.from(base64, "base64") }));
    const thread = threadTs ? { channel, ts: threadTs } : undefined;
    return { ts: slack.say({ user, channel, thread, text, files: attached }).ts };
  }
  if (command !== "/tiller") return { problem: `${command} is not a command here. Try /tiller.` };
  if (threadTs) return { problem: "Slack does not run commands in threads. Mention @Tiller instead." };
  if (files.length) return { problem: "A command cannot carry files. Mention @Tiller instead." };
  const ts = slack.team.nextTs();
  return { ts, ...outcomeOf(await slack.command({ user, channel, text: text.slice(typed.length) })) };
}

/** Does what a person did on the page. Throws, with a sentence for them, what Slack would not let them do. */
export async function perform(slack: LocalSlack, user: string, done: ParsedAct): Promise<Outcome> {
  switch (done.type) {
    case "send":
      return send(slack, user, done);
    case "shortcut":
      return outcomeOf(await slack.shortcut(messageAt(slack, done.message), { user }));
    case "submit":
      return { errors: (await slack.submit(done.entries, { user })).errors };
    case "operate": {
      const shown = typeof done.on === "string" ? slack[done.on](user) : messageAt(slack, done.on);
      if (!shown) return { problem: "That view has been closed." };
      return outcomeOf(await slack.operate(shown, done, { user, entries: done.entries }));
    }
    case "edit":
      if (messageAt(slack, done.message).user !== user)
        return { problem: "Only its author can edit a message." };
      slack.edit(done.message, done.text);
      return {};
    case "remove":
      slack.remove(done.message);
      return {};
    case "invite":
      slack.invite(done.channel);
      return {};
    case "closeModal":
    case "openHome":
      await slack[done.type]({ user });
      return {};
  }
}
