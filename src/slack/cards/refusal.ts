import type { Closure } from "../../core/hold.js";
import type { Refusal } from "../../core/kernel/decision.js";
import type { Task } from "../../core/task.js";
import { en } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import type { Message } from "./card.js";
import { closureText } from "./closure.js";
import { type Inline, joined, line, mention, richText } from "./lines.js";
import { shortened } from "./text.js";

interface Refused {
  task: Task | null;
  /** Ids of the people and user groups who are approvers for the channel. */
  approvers: string[];
  /** The same, for the action that was clicked. */
  actionApprovers: string[];
  closure: Closure | null;
}

const maxNamed = 20;

function anyOf(ids: string[]): Inline[] {
  const all = [...new Set(ids)];
  const more = all.length > maxNamed ? ` or ${all.length - maxNamed} more` : "";
  return [joined(all.slice(0, maxNamed).map(mention), " or "), more];
}

/** Why, in Tiller's own words, and then the particulars. */
function explain(
  refusal: Refusal,
  { task, approvers, actionApprovers, closure }: Refused,
): [string, ...Inline[]] {
  const deciders = task ? [" ", ...anyOf([task.requester, ...approvers]), " can decide."] : [];
  switch (refusal.reason) {
    case "notMember":
      return ["Only full members of this workspace can start, answer or decide a task.", ...deciders];
    case "notDecider":
      return ["This decision is not yours to make, so nothing has changed.", ...deciders];
    case "notActionApprover":
      return [
        "This action needs one of the approvers named for it.",
        ...(actionApprovers.length > 0
          ? [" Ask ", ...anyOf(actionApprovers), "."]
          : [" The operator names them in tiller.yml."]),
      ];
    case "cannotTakeOver":
      return ["A task can be handed over only to a full member of this workspace."];
    case "closed":
      return ["Nothing has changed.", " ", closureText(closure ?? { how: "outdated" }, en)];
    case "invalid":
      return [
        "That did not go through.",
        ` ${shortened(refusal.problems.map((problem) => say(problem)).join(" "), 1500)}`,
      ];
    case "tooManyTasks":
      return [
        `You have reached the limit of running tasks (${refusal.limit}). Finish or cancel one, then ask again.`,
      ];
    case "tooManyMessages":
      return [
        "Tiller has too many messages to read here, and did not take this one. Send it again once the task has moved on.",
      ];
    case "ended":
      return ["This task has ended. Mention Tiller in its thread to follow it up."];
    case "ignored":
      return ["There was nothing to change."];
  }
}

/** To be shown only to the person who was refused. */
export function refusalText(refusal: Refusal, refused: Refused): Message {
  const parts = explain(refusal, refused);
  return { text: parts[0], blocks: richText([line(...parts)]) };
}

export function hintMessage(): Message {
  const text =
    "A reply does not decide anything. Use the buttons on the card, or mention Tiller to ask a question or change the task.";
  return { text, blocks: richText([line(text)]) };
}
