import type { Identity, Outcome } from "../api.js";
import type { Profile } from "../people.js";
import { joined, oneLine, quote } from "./markdown.js";
import type { SlackMessage } from "./message.js";
import { messageText } from "./message-text.js";
import { dateText, type Names } from "./mrkdwn.js";

export interface Transcribing {
  identity: Identity;
  channel: string;
  thread: string;
  request: string | null;
  authors: Map<string, Outcome<Profile>>;
  names: Names;
  fileNames: Names;
}

const standings = { member: "", guest: "guest", external: "outside the organisation", bot: "app" };

/**
 * A heading for each message, with all that its author controls quoted beneath it. Only Tiller
 * writes outside a quote, so no message can pass for another person's.
 */
export function transcript(messages: SlackMessage[], context: Transcribing): string {
  return messages
    .map((message) => {
      const facts = [
        authorOf(message, context),
        dateText(Number(message.ts)),
        message.edited ? "edited" : "",
        message.ts === context.request ? "the task was started from this message" : "",
      ];
      const reactions = message.reactions.map(({ name, count }) => `:${oneLine(name)}: ${count}`).join(", ");
      const body = quote(messageText(message, context.names, context.fileNames));
      const heading = `## ${joined(facts, ", ")}\n${permalink(message, context)}`;
      return joined([heading, body, reactions && `Reactions: ${reactions}`], "\n\n");
    })
    .join("\n\n");
}

/** What people wrote, without a transcript's headings and its marks for files, which are in English. */
export function writtenIn(text: string): string {
  return (text.match(/^> .*/gm) ?? []).join("\n").replaceAll(/\[[^[\]\n]*\]/g, "");
}

function authorOf(message: SlackMessage, { authors }: Transcribing): string {
  // People choose their names. As a JSON string, a name cannot imitate the marks that follow it.
  const label = (name: string, marks: string[]): string =>
    `${JSON.stringify(oneLine(name))} (${joined(marks, ", ")})`;
  if (message.bot_id) return label(message.username || message.bot_profile.name || message.bot_id, ["app"]);
  const author = authors.get(message.user);
  if (!author?.ok) return label(message.user || "unknown", ["not identified"]);
  const { id, name, standing, deactivated } = author.value;
  return label(name, [id, deactivated ? "deactivated" : standings[standing]]);
}

export function permalink({ ts }: SlackMessage, { identity, channel, thread }: Transcribing): string {
  const address = `${identity.workspaceUrl}archives/${channel}/p${ts.replace(".", "")}`;
  return ts === thread ? address : `${address}?thread_ts=${thread}&cid=${channel}`;
}
