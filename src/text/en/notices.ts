import { bold, code, type Inline, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Addressed {
  person: Inline;
}

const outcomes = {
  succeeded: "succeeded",
  rehearsed: "was only rehearsed",
  failed: "failed",
  unknown: "began, and its outcome is unknown",
};
type Outcome = keyof typeof outcomes;

/** Messages in a task's thread that have nothing to decide. */
export const notices = {
  replied: "Tiller replied.",
  dispute: ({ person, question }: Addressed & { question: number }): Span[] =>
    rich`${person}, people disagree on question ${question}. Your answer settles it.`,
  steered: {
    nothing: "Noted. The work goes on, and follows this from now on:",
    plan: "Noted. A new plan will follow for approval, with this change:",
    brief: "Noted. Tiller will look at the request again, with this change:",
  },
  proposal: ({ person }: Addressed): Span[] =>
    rich`${person}, a teammate suggests a change. To make it, say so in this thread.`,
  proposed: ({ by, change }: { by: Inline; change: Inline }): Span[] => rich`${by}: ${change}`,
  unreadable: ({ files }: { files: number }): string =>
    `Tiller could not read ${counted(files, "file")}, and goes on without:`,
  unreadableFile: ({ name, reason }: { name: string; reason: string }): Span[] =>
    rich`${code(name)}: ${reason}`,
  growth: ({ steps }: { steps: number }): string => `Tiller added ${counted(steps, "step")} to this stage.`,
  barred: "A command failed twice on unchanged files, and is not tried again until they change.",
  reminder: ({ person, awaited }: Addressed & { awaited: string | null }): Span[] =>
    rich`${person}, this task is still waiting for ${awaited ?? "a decision"}.`,
  outage: ({ hours }: { hours: number }): string =>
    `A model is not answering. Tiller keeps trying for up to ${counted(hours, "hour")}, and carries on by itself when it is back.`,
  expired: ({ person }: Addressed): Span[] =>
    rich`${person}, this task has paused, because nobody decided in time. Decide on the waiting card, or press Resume on the status card.`,
  handedOver: ({ person }: Addressed): Span[] => rich`${person}, this task is now yours to decide.`,
  handedOverBy: ({ by }: { by: Inline }): Span[] => rich`Handed over by ${by}.`,
  pullRequestEnded: ({ outcome }: { outcome: Outcome }): string =>
    `The pull request ${outcome === "succeeded" ? "is ready" : outcomes[outcome]}.`,
  actionEnded: ({ name, outcome }: { name: string | null; outcome: Outcome }): string =>
    `The action ${name === null ? "" : `${name} `}${outcomes[outcome]}.`,
  cancelled: "The task was cancelled.",
  cancelledBy: ({ by }: { by: Inline }): Span[] =>
    rich`${by} cancelled this task. Any files that it had made are in this thread.`,
  threadLost: "Your task is paused, because Tiller cannot post in its thread.",
  threadLostTask: ({ title, channel }: { title: string; channel: string }): Span[] =>
    rich`${bold(title)} in #${channel}`,
  threadLostRemedy: ({ command }: { command: string }): Span[] =>
    rich`If that can be put right, resume the task afterwards. If not, cancel it: whoever runs Tiller can still get its work with ${code(command)}.`,
};
