import { z } from "zod";
import type { Block } from "./blocks.js";
import { FROM_APP } from "./chat.js";
import { encoded, flag, type Method, method, visibleChannel, writableChannel } from "./method.js";
import { APP, type Content, keyOf, type Message, type MessageRef, permalinkOf } from "./shapes.js";
import { dmOf, type Team } from "./team.js";
import { type Refusal, refuse, validateMessage, withIds } from "./validate.js";

const UPDATE_TEXT_CHARACTERS = 4000;

export const contentArgs = z.object({
  text: z.string().optional(),
  blocks: encoded(z.unknown()).optional(),
  attachments: encoded(z.array(z.record(z.string(), z.unknown())).max(100)).optional(),
});
const metadata = encoded(
  z.object({ event_type: z.string(), event_payload: z.record(z.string(), z.unknown()) }),
).optional();
const target = z.object({ channel: z.string(), ts: z.string() });
const posting = contentArgs.extend({ channel: z.string(), thread_ts: z.string().optional() });

export function contentOf(args: z.infer<typeof contentArgs>): Content | Refusal {
  const { text = "", blocks, attachments } = args;
  return (
    validateMessage(args) ?? { text, attachments, blocks: blocks ? withIds(blocks as Block[]) : undefined }
  );
}

/** Slack drops metadata whose type is not a plain word, and posts the message all the same. */
function keptOf(sent: Message["metadata"]): Message["metadata"] {
  return sent && /^\w+$/.test(sent.event_type) ? sent : undefined;
}

function writableMessage(team: Team, ref: MessageRef): Message | Refusal {
  const channel = writableChannel(team, ref.channel);
  return "error" in channel ? channel : (team.messages.get(keyOf(ref)) ?? refuse("message_not_found"));
}

const scope = "chat:write";

export const chatMethods: Record<string, Method> = {
  "chat.postMessage": method(
    { scope, perMinute: 60 },
    posting.extend({ metadata, reply_broadcast: flag }),
    (args, { team, chat }) => {
      const channel = writableChannel(
        team,
        team.people.get(args.channel) ? dmOf(args.channel) : args.channel,
      );
      if ("error" in channel) return channel;
      const content = contentOf(args);
      if ("error" in content) return content;
      const message = chat.post({
        ...FROM_APP,
        ...content,
        channel: channel.id,
        thread_ts: args.thread_ts,
        subtype: args.thread_ts && args.reply_broadcast ? "thread_broadcast" : undefined,
        metadata: keptOf(args.metadata),
      });
      return { channel: channel.id, ts: message.ts, message: chat.onWire(message) };
    },
  ),

  "chat.update": method(
    { scope, perMinute: 50 },
    contentArgs.extend({ ...target.shape, metadata }),
    (args, { team, chat }) => {
      const previous = writableMessage(team, args);
      if ("error" in previous) return previous;
      if (previous.user !== APP.userId) return refuse("cant_update_message");
      if ((args.text?.length ?? 0) > UPDATE_TEXT_CHARACTERS) return refuse("msg_too_long");
      const content = contentOf(args);
      if ("error" in content) return content;
      const message = chat.edit(previous, {
        ...content,
        metadata: keptOf(args.metadata) ?? previous.metadata,
      });
      return { channel: message.channel, ts: message.ts, text: message.text, message: chat.onWire(message) };
    },
  ),

  "chat.delete": method({ scope, perMinute: 50 }, target, (args, { team, chat }) => {
    const message = writableMessage(team, args);
    if ("error" in message) return message;
    if (message.user !== APP.userId) return refuse("cant_delete_message");
    chat.remove(message);
    return args;
  }),

  "chat.postEphemeral": method(
    { scope, perMinute: 100 },
    posting.extend({ user: z.string() }),
    (args, { team, chat }) => {
      const channel = writableChannel(team, args.channel);
      if ("error" in channel) return channel;
      if (!channel.members.includes(args.user)) return refuse("user_not_in_channel");
      const content = contentOf(args);
      if ("error" in content) return content;
      // In a thread that has no replies yet, the call succeeds and nobody sees the message.
      const { thread_ts } = args;
      if (thread_ts && team.thread(channel.id, thread_ts).length < 2) return { message_ts: team.nextTs() };
      return { message_ts: chat.whisper(args.user, channel.id, { ...content, thread_ts }).ts };
    },
  ),

  "chat.getPermalink": method(
    { perMinute: 600 },
    z.object({ channel: z.string(), message_ts: z.string() }),
    (args, { team }) => {
      const channel = visibleChannel(team, args.channel);
      if ("error" in channel) return channel;
      const message = team.messages.get(keyOf({ channel: channel.id, ts: args.message_ts }));
      return message ? { channel: channel.id, permalink: permalinkOf(message) } : refuse("message_not_found");
    },
  ),

  "reactions.add": method(
    { scope: "reactions:write", perMinute: 50 },
    z.object({ channel: z.string(), timestamp: z.string(), name: z.string() }),
    ({ channel, timestamp, name }, { team }) => {
      const message = writableMessage(team, { channel, ts: timestamp });
      if ("error" in message) return message;
      if (!/^[a-z0-9_+-]+$/.test(name)) return refuse("invalid_name");
      const { reactions = [] } = message;
      if (reactions.some((reaction) => reaction.name === name)) return refuse("already_reacted");
      team.messages.set(keyOf(message), {
        ...message,
        reactions: [...reactions, { name, users: [APP.userId], count: 1 }],
      });
      return {};
    },
  ),
};
