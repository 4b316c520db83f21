import { bold, code, type Inline, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Score {
  met: number;
  criteria: number;
}
interface Overruled {
  by: Inline;
  subject: string;
}

const score = ({ met, criteria }: Score): string =>
  `${met} of ${counted(criteria, "criterion", "criteria")} met`;

/** The card that offers a result for acceptance. */
export const result = {
  title: (counts: Score): string => `Result: ${score(counts)}`,
  titleChanged: (counts: Score): string => `Changed result: ${score(counts)}`,
  titleSoFar: (counts: Score): string => `Result so far: ${score(counts)}`,
  ask: ({ proven, final }: { proven: boolean; final: boolean }): string =>
    [
      proven
        ? "please accept it, or request changes."
        : "please read what was not shown. Then request changes, or accept it anyway.",
      ...(final ? [] : ["The remaining stages follow once you accept."]),
    ].join(" "),
  notShown: "Not shown",
  findings: "Open findings",
  criterion: {
    met: "✓ ",
    unmet: "✕ Not met: ",
    unverified: "? Could not be verified: ",
    later: "○ Still to come: ",
  },
  overruled: "Overruled earlier",
  overrule: {
    step: ({ by, subject }: Overruled): Span[] =>
      rich`${by} accepted “${subject}”, which had not passed its review`,
    gate: ({ by, subject }: Overruled): Span[] => rich`${by} overruled the red ${subject} gate`,
    criteria: ({ by, subject }: Overruled): Span[] =>
      rich`${by} accepted the ${subject} result with criteria unmet`,
  },
  withReason: ({ decision, reason }: { decision: Inline; reason: Inline }): Span[] =>
    rich`${decision}: ${reason}`,
  pullRequest: "Pull request, if you choose it",
};

/** The card that asks before anything outside Tiller is changed. */
export const action = {
  target: ({
    repository,
    commit,
    changed,
  }: {
    repository: string;
    commit: string | null;
    changed: boolean;
  }): Span[] => {
    const at = commit === null ? "" : rich` at ${code(commit)}`;
    const changes = changed ? "with this task's changes" : "unchanged";
    return rich`${bold("On: ")}${code(repository)}${at}, ${changes}`;
  },
  lastFailed: "The last try failed.",
  lastUnknown:
    "The last try began, and its outcome is unknown. Check whether it took effect before you approve another.",
  pullRequestTitle: "Open a pull request",
  pullRequestAsk: "please approve the pull request, or skip it.",
  pullRequestEffect: "Pushes a tiller/… branch and opens a draft pull request.",
  pullRequestNote: "The requester or an approver for this channel may approve it.",
  title: "Run an action",
  askApprovers: "please approve this action, or skip it.",
  askRequester: "please have this action approved, or skip it.",
  described: ({ name, description }: { name: string; description: string }): Span[] =>
    rich`${bold(name)}${description && `: ${description}`}`,
  exactly: "Exactly this will run, once:",
  note: "Only the approvers named for this action in tiller.yml may approve it. The requester may skip it.",
};
