import { sentence, type Text } from "../../text/sentence.js";
import { endTask } from "../control.js";
import type { SubjectOf } from "../hold.js";
import type { Brief } from "../intake/brief.js";
import { grantedBudget } from "../kernel/budget.js";
import { type Decision, sure } from "../kernel/decision.js";
import { nothing, type Spend } from "../kernel/spend.js";
import type { Task } from "../task.js";
import type { Timing } from "./timing.js";

/** A run's request speaks of its schedule, so a brief that is written again there must not make a second one. */
export function asksForSchedule({ run }: Task, brief: Brief): boolean {
  return run === null && brief.schedule.trim() !== "";
}

/** `timing` is null if the calendar could not read what intake wrote. */
export function scheduleProblems(task: Task, brief: Brief, timing: Timing | null): Text[] {
  if (!asksForSchedule(task, brief)) return [];
  return [
    timing === null && sentence("schedules.badTiming"),
    // The one card has to show all the work that its approval stands for.
    (brief.route.length > 1 || brief.purpose === "review") && sentence("schedules.oneStage"),
    (task.stage?.steps.length ?? 0) > 0 && sentence("schedules.workUnderWay"),
  ].filter((problem) => problem !== false);
}

/** What a new task with this estimate would be granted, whatever this one has spent. */
export function capFor({ task, policy }: Decision, estimate: Spend): Spend {
  return grantedBudget({ ...task, closed: [], budget: nothing }, policy.limits, estimate);
}

/** Ends the task without doing its plan: each run does that, as a task of its own. */
export function approveSchedule(d: Decision, holdId: number, subject: SubjectOf<"plan">, by: string): void {
  const { task } = d;
  const { brief, repository, estimate, budget } = sure(subject.grant, "a grant");
  task.schedule = {
    holdId,
    timing: sure(subject.schedule, "a schedule").timing,
    estimate,
    cap: budget,
    size: subject.size,
    repository,
    by,
    requests: [...task.requests],
    constraints: [...task.constraints],
    brief,
    plan: subject.plan,
  };
  task.stage = null;
  task.route = task.route.slice(0, task.closed.length);
  endTask(d, "answered");
}

/** The task ended with the approval of a schedule, and has done nothing since. */
export function endedInSchedule({ phase, schedule, brief }: Task): boolean {
  return phase.name === "ended" && schedule !== null && schedule.brief === brief?.ref;
}
