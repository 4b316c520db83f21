import type { KnownBlock } from "@slack/types";
import { z } from "zod";
import { describeFailure, type Failure } from "../slack/api.js";
import type { Message } from "../slack/cards/card.js";
import { code, type Inline, line, quote, richText } from "../slack/cards/lines.js";

/** A message for one person alone. */
export const Reply = z.object({
  text: z.string(),
  blocks: z.array(z.custom<KnownBlock>((block) => z.object({ type: z.string() }).safeParse(block).success)),
  /** It takes the place of the message that was clicked, buttons and all. */
  replaces: z.boolean().optional(),
});
export type Reply = z.infer<typeof Reply>;

/** `text` is also the notification, so it is always Tiller's own words. */
export function note(text: string, ...more: Inline[]): Message {
  return { text, blocks: richText([line(text, ...more)]) };
}

export function inviteMessage(): Message {
  return note(
    "Tiller is not in this conversation, so it cannot work here.",
    " In a channel, type ",
    code("/invite @Tiller"),
    " and ask again. Or send Tiller a direct message.",
  );
}

export function troubleMessage(failure: Failure | null): Message {
  const cause = failure ? describeFailure(failure) : "it met an internal error, which is in its log";
  return note("Tiller could not act on that, and nothing has changed. Please try again.", ` (${cause}.)`);
}

export function goneMessage(): Message {
  return note("That task has been deleted.");
}

const longestEcho = 8000;

/** A command leaves no message behind, so one that is refused is handed back. */
export function withRequest(message: Message, request: string): Message {
  if (request.length > longestEcho) return message;
  return { ...message, blocks: [...message.blocks, ...richText([line("You asked:"), quote(request)])] };
}
