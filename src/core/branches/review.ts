import { sentence } from "../../text/sentence.js";
import type { Answers } from "../jobs.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { need } from "../kernel/scheduling.js";
import { worstFirst } from "../step/review.js";
import type { Task } from "../task.js";

const maxFindings = 15;

export function reviewIn({ phase }: Task): Extract<Task["phase"], { name: "reviewing" }> {
  if (phase.name !== "reviewing") throw new Error("No pull request is being reviewed.");
  return phase;
}

/** Reviewing a pull request changes nothing, so it needs no plan. Only posting the review waits for a person. */
export function advanceReview(d: Decision, read: boolean): void {
  const { compared, critique } = reviewIn(d.task);
  if (!compared) need(d, { kind: "compare" });
  else if (critique) need(d, { kind: "prove" });
  else if (read) need(d, { kind: "critique" });
}

export function compared({ task }: Decision, comparison: Answers["compare"]): void {
  reviewIn(task).compared = comparison;
}

export function critiqued(
  d: Decision,
  { misplaced, summary, findings }: Answers["critique"],
  repaired: boolean,
): Fault | void {
  if (summary.trim() === "") return invalid([sentence("rules.emptyAnswer")]);
  if (findings.length > maxFindings) return invalid([sentence("github.tooManyFindings", { maxFindings })]);
  if (misplaced.length > 0 && !repaired)
    return invalid(misplaced.map((number) => sentence("github.misplaced", { number })));
  const placed = worstFirst(findings.filter((_, i) => !misplaced.includes(i + 1)));
  reviewIn(d.task).critique = { ref: storeBlob(d, { summary, findings: placed }), dropped: misplaced.length };
}

export function proved({ task }: Decision, { review }: Answers["prove"]): void {
  const { commit, pullRequest } = sure(task.git.start, "a pull request");
  const target = {
    kind: "review",
    pullRequest: sure(pullRequest, "a pull request").number,
    commit,
    review,
  } as const;
  const { repository } = sure(task.base, "a repository");
  task.phase = {
    name: "acting",
    actions: [{ name: "review", command: null, repository, tree: null, target }],
    approved: false,
  };
}
