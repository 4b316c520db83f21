import type { Closure } from "../../core/hold.js";
import type { Refusal } from "../../core/kernel/decision.js";
import type { Task } from "../../core/task.js";
import { type Catalog, en } from "../../text/en/index.js";
import { say, sentence } from "../../text/sentence.js";
import type { Message } from "./card.js";
import { closureText } from "./closure.js";
import { type Inline, line, mention, richText } from "./lines.js";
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

function people(ids: string[]): { named: Inline[]; more: number } {
  const all = [...new Set(ids)];
  return { named: all.slice(0, maxNamed).map(mention), more: Math.max(0, all.length - maxNamed) };
}

/** `why` is also the notification, so it is Tiller's own words and names nobody. */
function explain(
  refusal: Refusal,
  { task, approvers, actionApprovers, closure }: Refused,
  t: Catalog,
): { why: string; detail?: Inline | null } {
  switch (refusal.reason) {
    case "notMember":
    case "notDecider": {
      const deciders = task && t.refusals.deciders(people([task.requester, ...approvers]));
      const waitsForOthers = deciders && actionApprovers.length > 0;
      return {
        why: t.refusals[refusal.reason],
        detail: waitsForOthers
          ? t.refusals.actionOrElse({ approvers: people(actionApprovers), deciders })
          : deciders,
      };
    }
    case "notActionApprover":
      return {
        why: t.refusals.notActionApprover,
        detail:
          actionApprovers.length > 0
            ? t.refusals.askApprovers(people(actionApprovers))
            : t.refusals.noApprovers,
      };
    case "closed":
      return { why: t.refusals.closed, detail: closureText(closure ?? { how: "outdated" }, t) };
    case "invalid":
      return {
        why: t.refusals.invalid,
        detail: shortened(say(sentence("rules.problems", { problems: refusal.problems }), t), 1500),
      };
    case "tooManyTasks":
      return { why: t.refusals.tooManyTasks(refusal) };
    default:
      return { why: t.refusals[refusal.reason] };
  }
}

/** To be shown only to the person who was refused. */
export function refusalText(refusal: Refusal, refused: Refused, t: Catalog = en): Message {
  const { why, detail } = explain(refusal, refused, t);
  return { text: why, blocks: richText([line(detail ? t.refusals.withDetail({ why, detail }) : why)]) };
}
