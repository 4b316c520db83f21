import { type Inline, rich, type Span } from "../rich.js";
import { anyOf } from "./grammar.js";

const did =
  (what: string) =>
  ({ by }: { by: Inline }): Span[] =>
    rich`${by} ${what}.`;

/** What every card that waits for a decision has, before and after it is decided. */
export const hold = {
  ask: ({ deciders, ask }: { deciders: Inline[]; ask: string }): Span[] => rich`${anyOf(deciders)}, ${ask}`,
  notification: ({ title, ask }: { title: string; ask: string }): string => `${title}. ${ask}`,
  settledTitle: ({ title }: { title: string }): string => `${title} (settled)`,
  outdatedTitle: ({ title }: { title: string }): string => `${title} (outdated)`,
  shortened: ({ file }: { file: string }): string =>
    `Shortened at […] to fit. The whole text is in the attached file ${file}.`,

  decided: {
    assume: did("told Tiller to use its assumptions"),
    approve: did("approved this"),
    approveAll: did("approved this and all later stages"),
    skip: did("skipped this"),
    retry: did("asked for a retry"),
    continue: did("chose to continue"),
    acceptBest: did("accepted the best version, overruling its review"),
    replan: did("asked for a new plan"),
    accept: did("accepted this"),
    acceptAnyway: did("accepted this, despite what was not shown"),
    acceptAndOpen: did("accepted this and approved the pull request"),
    acceptAndPush: did("accepted this and approved the push"),
    redo: did("asked for a full task"),
    cancel: did("cancelled the task"),
    reject: did("rejected this"),
    guide: did("asked for a retry with guidance"),
    overrule: did("overruled the gate"),
    requestChanges: did("requested changes"),
    sendBack: did("sent this back"),
    edit: did("edited the steps"),
    pick: did("chose the repository"),
  },
  approvedInAdvance: did("approved this in advance"),
  movedOn: "The task has moved on from this card.",
  outdated: "This card is outdated: the task has changed since it was posted.",
};
