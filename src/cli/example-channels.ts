import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { LocalSlack } from "../playground/slack/server.js";
import { packaged } from "../settings/package-files.js";
import { parseSettings } from "../settings/settings-file.js";
import { readOperatorFile } from "../settings/text-file.js";

const dayMs = 24 * 60 * 60_000;
const days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

const Said = z.strictObject({
  by: z.enum(["requester", "teammate", "otherBot"]),
  /** A time last week, in UTC. */
  at: z.string().regex(new RegExp(`^(${days.join("|")}) \\d\\d:\\d\\d$`)),
  text: z.string(),
});
const ChannelScript = z.strictObject({
  name: z.string(),
  messages: z.array(Said.extend({ replies: z.array(Said).default([]) })),
});

/** Everyone in #general is in it, so that an example is one click away for each of them. */
export function channelFor(slack: LocalSlack, name: string): string {
  const known = slack.team.channels.all().find((channel) => channel.name === name);
  return known?.id ?? slack.addChannel(name, { members: slack.team.channel(slack.channels.general).members });
}

/** Makes the channel that an example's channel.yml describes, if it has one. Its messages are posted only once. */
export function fillChannel(slack: LocalSlack, example: string): string | undefined {
  const file = join(packaged("examples"), example, "channel.yml");
  if (!existsSync(file)) return undefined;
  const { name, messages } = parseSettings(file, readOperatorFile(file), ChannelScript);
  const channel = channelFor(slack, name);
  if (slack.messages(channel).length > 0) return channel;
  const saying = ({ by, at, text }: z.infer<typeof Said>): Parameters<LocalSlack["say"]>[0] => ({
    channel,
    user: slack.people[by],
    text,
    raw: {
      ts: (lastWeekAt(at) / 1000).toFixed(6),
      ...(by === "otherBot" && { bot_profile: { name: slack.team.person(slack.people[by]).name } }),
    },
  });
  for (const message of messages) {
    const thread = slack.say(saying(message));
    for (const reply of message.replies) slack.say({ ...saying(reply), thread });
  }
  return channel;
}

function lastWeekAt(at: string): number {
  const [day = "", time] = at.split(" ");
  const now = new Date();
  const daysAgo = ((now.getUTCDay() + 6) % 7) + 7 - days.indexOf(day);
  return Date.parse(`${now.toISOString().slice(0, 10)}T${time}Z`) - daysAgo * dayMs;
}
