import { type Inline, rich, type Span } from "../rich.js";
import { anyOf } from "./grammar.js";

/** The people who are named, and how many more there are. */
interface People {
  named: Inline[];
  more: number;
}

const people = ({ named, more }: People): Span[] =>
  rich`${anyOf(named)}${more > 0 ? ` or ${more} more` : ""}`;

/** What a person is told, privately, when their click or message changed nothing. */
export const refusals = {
  withDetail: ({ why, detail }: { why: string; detail: Inline }): Span[] => rich`${why} ${detail}`,
  notMember: "Only full members of this workspace can start, answer or decide a task.",
  notDecider: "This decision is not yours to make, so nothing has changed.",
  deciders: (deciders: People): Span[] => rich`${people(deciders)} can decide.`,
  /** `deciders` is the sentence above. */
  actionOrElse: ({ approvers, deciders }: { approvers: People; deciders: Inline }): Span[] =>
    rich`${people(approvers)} can approve the waiting action. On anything else, ${deciders}`,
  notActionApprover: "This action needs one of the approvers named for it.",
  askApprovers: (approvers: People): Span[] => rich`Ask ${people(approvers)}.`,
  noApprovers: "The operator names them in tiller.yml.",
  cannotTakeOver: "A task can be handed over only to a full member of this workspace.",
  closed: "Nothing has changed.",
  invalid: "That did not go through.",
  tooManyTasks: ({ limit }: { limit: number }): string =>
    `You have reached the limit of running tasks (${limit}). Finish or cancel one, then ask again.`,
  tooManyMessages:
    "Tiller has too many messages to read here, and did not take this one. Send it again once the task has moved on.",
  ended: "This task has ended. Mention Tiller in its thread to follow it up.",
  ignored: "There was nothing to change.",
};
