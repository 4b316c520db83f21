import type { StepSpec } from "../../../../src/core/plan/plan.js";
import type { Limits } from "../../../../src/core/policy.js";
import { type Check, demand, isLive, isStepWork, type Sighting } from "./sighting.js";

/** The steps that people have allowed, since the last approval or request for changes. */
export type StepBook = Map<string, { spec: StepSpec; addedAs: number; riskApproved: boolean }>;

/** Rule 1: no step runs outside an approved plan or its allowed growth, and no action without its approval. */
export function checkApprovals(steps: StepBook, limits: Limits): Check {
  const passed = new Set<string>();
  let action: string | null = null;
  let inAdvance = false;
  let added = 0;
  let mayAdd = limits.addedStepsPerStage;
  const everApproved: StepBook = new Map();

  function allow(blob: unknown, { growth }: { growth: boolean }) {
    if (!growth) {
      for (const entry of steps) everApproved.set(...entry);
      steps.clear();
      added = 0;
    }
    for (const spec of (blob as { steps: StepSpec[] }).steps) {
      passed.delete(spec.id);
      steps.set(spec.id, { spec, addedAs: growth ? ++added : 0, riskApproved: false });
    }
  }

  function noteClick({ click, read, filed, before, editRequested }: Sighting) {
    if (!click) return;
    const { subject } = click.hold;
    const { name } = click.choice;
    if (subject.kind === "plan" && !subject.schedule && (name === "approve" || name === "approveAll"))
      allow(read(subject.plan), { growth: false });
    // Going on without a new plan approves no work: it leaves only the steps that the stage had kept.
    if (subject.kind === "noPlan" && name === "continue") {
      allow({ steps: [] }, { growth: false });
      for (const { id } of before.stage?.steps ?? []) steps.set(id, everApproved.get(id)!);
    }
    if (name === "approveAll" || (subject.kind === "feedback" && name === "approve")) inAdvance = true;
    if (name === "sendBack") mayAdd = limits.addedStepsPerStage;
    if (editRequested)
      allow(
        filed.find((blob) => "steps" in Object(blob)),
        { growth: false },
      );
    if (subject.kind === "limit" && subject.limit === "growth")
      mayAdd = subject.reached + limits.addedStepsPerStage;
    if (subject.kind === "result" && name.startsWith("acceptAnd"))
      action = JSON.stringify(subject.pullRequest);
    if (subject.kind === "action") action = name === "approve" ? JSON.stringify(subject.action) : null;
    const risky = subject.kind === "risky" && name === "approve" && steps.get(subject.step);
    if (risky) risky.riskApproved = true;
  }

  function checkStart({ started, after }: Sighting) {
    const job = started?.job;
    if (job?.kind === "act") {
      demand(
        1,
        action === JSON.stringify(job.action),
        `the action "${job.action.name}" ran without its own approval`,
      );
      const isReview = job.action.target?.kind === "review";
      demand(
        1,
        isReview || job.action.tree === after.accepted?.tree,
        "an action ran on a tree that was not accepted",
      );
      action = null;
    }
    if (!job || !isStepWork(job)) return;
    const step = steps.get(job.step);
    demand(1, step, "a step ran outside an approved plan");
    demand(1, step.addedAs <= mayAdd, "a step ran beyond the allowed growth");
    demand(1, !step.spec.risky || step.riskApproved, "a risky step ran without its own approval");
    demand(
      1,
      step.spec.needs.every((id) => passed.has(id)),
      "a step ran before its dependencies had passed",
    );
    const running = after.effects.filter((effect) => effect.state.phase === "running" && isLive(effect));
    const atOnce = running.filter((effect) => isStepWork(effect.job) && effect.job.kind !== "merge").length;
    demand(1, atOnce <= limits.stepsAtOnce, "too many steps ran at once");
  }

  return (sighting) => {
    const { posts, facts, read, click } = sighting;
    if (sighting.changedCourse || sighting.cancelled) action = null;
    if (click?.choice.name === "sendBack" || sighting.cancelled) inAdvance = false;
    noteClick(sighting);
    for (const post of posts) {
      if (post.kind === "steered") inAdvance = false;
      if (post.kind === "growth") allow(read(post.spec), { growth: true });
      if (post.kind !== "closedHold" || post.closure.how !== "inAdvance") continue;
      const { subject } = post.hold;
      // Whether this round was approved is for the check of branches.
      if (subject.kind === "feedback") {
        inAdvance = true;
        continue;
      }
      // Whether a schedule covers a plan that comes with its brief is for the check of schedules.
      demand(
        1,
        subject.kind === "plan" && (inAdvance || subject.grant),
        "something was approved in advance by nobody",
      );
      allow(read(subject.plan), { growth: false });
    }
    for (const fact of facts) {
      if (fact.type === "stepPassed") passed.add(fact.step);
      if (fact.type === "stageClosed") mayAdd = limits.addedStepsPerStage;
    }
    // Steering a finished stage closes it, and the check of its gate still needs its steps.
    if (sighting.changedCourse && !facts.some(({ type }) => type === "stageClosed")) steps.clear();
    checkStart(sighting);
  };
}
