import { type Decision, sure } from "../kernel/decision.js";
import type { Limits } from "../policy.js";
import { type Draft, draftOf, type Step } from "./step.js";

/** Work starts from the working set as it is now. A step that starts over keeps its history, and gains no rounds. */
export function beginDraft({ task, policy }: Decision, earlier: Draft | null): Draft {
  return {
    base: task.set.tree,
    tree: task.set.tree,
    summary: null,
    checked: null,
    reasons: [],
    round: earlier?.round ?? 1,
    lastRound: earlier?.lastRound ?? policy.limits.roundsPerStep,
    rounds: earlier?.rounds ?? [],
    open: [],
    handed: [],
    best: earlier?.best ?? null,
    roundsSinceBest: 0,
    toldOfEarlierChecks: false,
    caught: earlier?.caught ?? 0,
    guidance: earlier?.guidance ?? null,
    directions: earlier?.directions ?? [],
    cacheKey: null,
  };
}

export function draftIn(step: Step): Draft {
  return sure(draftOf(step), `a draft of ${step.id}`);
}

export function rework(limits: Limits, step: Step): void {
  const draft = draftIn(step);
  draft.round += 1;
  draft.handed = draft.open.slice(0, limits.issuesPerRework).map(({ id }) => id);
  step.state = { phase: "working", draft };
}

/** The worker starts again on its files. This does not count against its limit of rounds. */
export function resumeAfterGap(step: Step): void {
  const draft = sure(draftOf(step), "a draft");
  step.state = {
    phase: "working",
    draft: { ...draft, round: draft.round + 1, lastRound: draft.lastRound + 1 },
  };
}
