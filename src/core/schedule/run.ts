import type { Event, Requested } from "../events.js";
import type { Subject } from "../hold.js";
import { takeBrief } from "../intake/request.js";
import { ceiling } from "../kernel/budget.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import { atMost } from "../kernel/spend.js";
import type { Task } from "../task.js";

/** Starts a task from a schedule's brief and plan, so that no model is asked what to do. */
export function beginRun(d: Decision, { approval, origin }: NonNullable<Requested["run"]>): void {
  const { task } = d;
  const { brief, plan, size, cap, repository, by } = approval;
  task.budget = atMost(cap, ceiling(d.policy.limits));
  task.constraints = approval.constraints.map((constraint) => storeBlob(d, constraint));
  // A run is there to see what has changed.
  task.mayReuse = false;
  takeBrief(d, { ...brief, repository: repository ?? "" }, { size, plan: storeBlob(d, plan), timing: null });
  task.run = { origin, approvedBy: by, brief: sure(task.brief, "a brief").ref, repository, seen: false };
}

/** Who approved the brief's own plan in advance. Null once anything differs from what their card showed. */
export function standingApprover({ run, brief, base }: Task): string | null {
  const stands = run && run.brief === brief?.ref && run.repository === (base?.repository ?? null);
  return stands ? run.approvedBy : null;
}

/** Slack does not say who has read a message, so a run counts as read once a member acts on it. */
export function noteReader({ run }: Task, event: Event): void {
  if (run && "by" in event && event.by.standing === "member") run.seen = true;
}

export type RunVerdict = "used" | "working" | "failed" | "unread";

const failures: Subject["kind"][] = ["fault", "budget", "limit", "diagnosis", "redGate", "noPlan"];

export function verdictOn({ accepted, phase, paused, holds, effects, run }: Task): RunVerdict {
  if (accepted) return "used";
  if (phase.name === "ended") return phase.ending === "cancelled" ? "failed" : "used";
  if (paused?.why === "threadLost" || holds.some(({ subject }) => failures.includes(subject.kind)))
    return "failed";
  if (run?.seen) return "used";
  return effects.length > 0 && !paused && holds.length === 0 ? "working" : "unread";
}
