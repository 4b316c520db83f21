import { z } from "zod";
import { errorsOf } from "./slack/entries.js";
import { jsonOf } from "./slack/http.js";
import { initialEntryOf } from "./slack/reading.js";
import type { LocalSlack } from "./slack/server.js";
import type { Entry, View } from "./slack/shapes.js";
import type { Example, Outcome, ParsedAct } from "./web-protocol.js";

const WITH_A_MODEL = "With a model configured, this works.";

/** What Tiller's modals carry. The step editor numbers a plan's steps from 0, and added steps after them. */
const Purpose = z.object({
  choice: z.string(),
  arrangement: z.object({ order: z.array(z.int()), next: z.int() }).optional(),
});

/**
 * Stops, before Tiller hears of it, an act for which no answers are stored. Afterwards the task could
 * go neither on nor back. Null for any other act.
 */
export function beyondPlayback(
  slack: LocalSlack,
  examples: Example[],
  user: string,
  done: ParsedAct,
): Outcome | null {
  if (done.type === "send") {
    const example = examples.find(({ request }) => done.text.includes(request));
    if (!example?.channel || example.channel === done.channel) return null;
    const { name } = slack.team.channel(example.channel);
    return { problem: `This example needs what only #${name} has. Send it there.` };
  }
  const modal = slack.modal(user);
  // A field that is left empty gets its usual error first.
  if (done.type !== "submit" || !modal || Object.keys(errorsOf(modal.blocks, done.entries)).length > 0)
    return null;
  const reason = unplayable(modal, done.entries);
  return reason === null ? null : { errors: { "": `${reason} ${WITH_A_MODEL}` } };
}

function unplayable(modal: View, entries: Record<string, Entry>): string | null {
  const { choice, arrangement } = Purpose.safeParse(jsonOf(modal.private_metadata ?? "")).data ?? {};
  if (choice === "requestChanges" || choice === "sendBack")
    return "Playback has no stored answers for doing the work again. Close this, and the card's other buttons still work.";
  if (choice !== "edit" || !arrangement) return null;
  const inputs = modal.blocks.filter((block) => block.type === "input");
  const removed = arrangement.order.length < arrangement.next;
  const reshaped = inputs.some(({ block_id: id = "", element }) => {
    const [before, now] = [initialEntryOf(element), entries[id] ?? initialEntryOf(element)];
    // Only an added step's title starts empty.
    if (/^(title|action):/.test(id)) return before.length === 0;
    return String(before) !== String(now);
  });
  return removed || reshaped
    ? "Playback's stored answers fit only these steps, roles, criteria and dependencies. You can reword and reorder the steps, or close this and approve the plan."
    : null;
}
