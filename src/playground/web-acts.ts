import type { Delivery } from "./slack/courier.js";
import type { Control } from "./slack/elements.js";
import { controlsOf } from "./slack/reading.js";
import type { LocalSlack } from "./slack/server.js";
import { APP, keyOf, type Message, type MessageRef, type View } from "./slack/shapes.js";
import type { Outcome, ParsedAct } from "./web-protocol.js";

function outcomeOf({ acknowledged }: Delivery): Outcome {
  return acknowledged ? {} : { problem: "Tiller did not respond in time. Its log may say why." };
}

function messageAt({ team }: LocalSlack, ref: MessageRef): Message {
  const message = team.messages.get(keyOf(ref)) ?? team.ephemerals.get(keyOf(ref));
  if (!message) throw new Error("That message has been deleted.");
  return message;
}

/** An update gives a message's blocks new ids, perhaps while a confirmation is open. Its buttons are the same. */
function blockNow(
  { blocks = [] }: Message | View,
  { blockId, actionId, value }: Extract<ParsedAct, { type: "operate" }>,
): string | undefined {
  const isSame = (control: Control): boolean =>
    control.type === "button" && control.action_id === actionId && control.value === value;
  if (blocks.some(({ block_id }) => block_id === blockId)) return blockId;
  return blocks.find((block) => controlsOf(block).some(isSame))?.block_id;
}

function invite(slack: LocalSlack, channel: string, whom: string): Outcome {
  const { kind, members } = slack.team.channel(channel);
  if (!/^@?tiller$/i.test(whom.trim()))
    return { problem: "Only Tiller can be invited here: type /invite @Tiller." };
  if (kind === "dm" || members.includes(APP.userId)) return { problem: "Tiller is already here." };
  slack.invite(channel);
  return {};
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
  if (command === "/invite") return invite(slack, channel, text.slice(typed.length));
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
      const control = { ...done, blockId: blockNow(shown, done) };
      return outcomeOf(await slack.operate(shown, control, { user, entries: done.entries }));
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
