import type { ChoiceName, Closure } from "../../core/hold.js";
import { type Inline, mention } from "./lines.js";

const decisions: Record<ChoiceName, string> = {
  assume: "told Tiller to use its assumptions",
  approve: "approved this",
  approveAll: "approved this and all later stages",
  skip: "skipped this",
  retry: "asked for a retry",
  continue: "chose to continue",
  acceptBest: "accepted the best version, overruling its review",
  replan: "asked for a new plan",
  accept: "accepted this",
  acceptAndOpen: "accepted this and approved the pull request",
  redo: "asked for a full task",
  cancel: "cancelled the task",
  reject: "rejected this",
  guide: "asked for a retry with guidance",
  overrule: "overruled the gate",
  requestChanges: "requested changes",
  sendBack: "sent this back",
  edit: "edited the steps",
  pick: "chose the repository",
};

/** Who decided what, as a sentence. */
export function closureText(closure: Closure): Inline[] {
  switch (closure.how) {
    case "settled":
      return [mention(closure.by), ` ${decisions[closure.choice]}.`];
    case "inAdvance":
      return [mention(closure.by), " approved this in advance."];
    case "cancelled":
      return [mention(closure.by), ` ${decisions.cancel}.`];
    case "done":
      return ["The task has moved on from this card."];
    case "outdated":
      return ["This card is outdated: the task has changed since it was posted."];
  }
}
