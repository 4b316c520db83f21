import type { KnownBlock } from "@slack/types";
import { z } from "zod";
import type { Failure } from "../slack/api.js";
import type { Message } from "../slack/cards/card.js";
import { type Inline, line, quote, richText } from "../slack/cards/lines.js";
import { failureText } from "../slack/failure-text.js";
import type { Catalog } from "../text/en/index.js";
import { say } from "../text/sentence.js";

/** A message for one person alone. */
export const Reply = z.object({
  text: z.string(),
  blocks: z.array(z.custom<KnownBlock>((block) => z.object({ type: z.string() }).safeParse(block).success)),
  /** It takes the place of the message that was clicked, buttons and all. */
  replaces: z.boolean().optional(),
});
export type Reply = z.infer<typeof Reply>;

/** `text` is also the notification, so it is always Tiller's own words. */
export function note(text: string): Message {
  return { text, blocks: richText([line(text)]) };
}

/** `detail` is left out of the notification, so it may hold names and titles. */
export function detailedNote(text: string, detail: Inline, t: Catalog): Message {
  return { text, blocks: richText([line(t.refusals.withDetail({ why: text, detail }))]) };
}

export function inviteMessage(t: Catalog): Message {
  return detailedNote(t.replies.notInvited, t.replies.notInvitedDetail, t);
}

/** A null failure is a bug. */
export function troubleMessage(failure: Failure | null, t: Catalog): Message {
  return detailedNote(
    t.replies.trouble,
    t.replies.troubleDetail({ failure: failure && say(failureText(failure), t) }),
    t,
  );
}

export function goneMessage(t: Catalog): Message {
  return note(t.replies.taskDeleted);
}

const longestEcho = 8000;

/** A command leaves no message behind, so one that is refused is quoted back to its author. */
export function withRequest(message: Message, request: string, t: Catalog): Message {
  if (request.length > longestEcho) return message;
  return { ...message, blocks: [...message.blocks, ...richText([line(t.replies.youAsked), quote(request)])] };
}
