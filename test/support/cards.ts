import type { Subject } from "../../src/core/hold.js";
import type { Post } from "../../src/core/post.js";
import { controlsOf, labelsOf } from "../../src/playground/slack/reading.js";
import type { LocalSlack } from "../../src/playground/slack/server.js";
import type { Message, View } from "../../src/playground/slack/shapes.js";

// Tests find cards and buttons by what they are, so that rewording a card breaks no test of behaviour.

/** The status card, a kind of hold or a kind of notice. */
export type CardKind = "status" | Subject["kind"] | Post["kind"];

/** From the message's metadata. Undefined for uploads and for what people wrote. */
export const kindOf = ({ metadata }: Message) => metadata?.event_payload.about as CardKind | undefined;

/** The action ids of its buttons, in order, such as `choose:approve` and `task:paused`. */
export const actionsOf = ({ blocks = [] }: Message | View) =>
  blocks
    .flatMap(controlsOf)
    .flatMap((control) => (control.type === "button" ? (control.action_id ?? []) : []));

/** `button` is an action id, or a label where the label is the point, as with a suggested answer. */
export function findButton({ blocks = [] }: Message | View, button: string) {
  for (const block of blocks) {
    for (const control of controlsOf(block)) {
      const labels = labelsOf(control);
      const entry = control.action_id === button ? labels[0] : labels.find((label) => label === button);
      if (entry) return { blockId: block.block_id, actionId: control.action_id, entry };
    }
  }
  return undefined;
}

/** Presses a button on this very copy of a message or a view, however stale. */
export function press(slack: LocalSlack, shown: Message | View, button: string, by: { user?: string } = {}) {
  const found = findButton(shown, button);
  if (!found) throw new Error(`There is no button "${button}". There are: ${actionsOf(shown).join(", ")}.`);
  return slack.operate(shown, found, by);
}
