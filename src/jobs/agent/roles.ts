import { stepById, sure } from "../../core/kernel/decision.js";
import { type Effect, type Job, stepOf } from "../../core/kernel/effect.js";
import { named } from "../../core/policy.js";
import type { TreeRef } from "../../core/kernel/ref.js";
import { draftOf } from "../../core/step/step.js";
import { stageName, type Task } from "../../core/task.js";
import type { CallLabel, Model } from "../../models/model.js";
import type { Role } from "../prompts/library.js";
import type { JobContext } from "../context.js";

/** The role that does each job. Those for a step's work and its review depend on the step. */
export const roleNames = {
  digest: "digester",
  intake: "navigator-intake",
  quick: "quick",
  listen: "navigator-listen",
  mention: "navigator-mention",
  plan: "navigator-plan",
  grow: "navigator-grow",
  compensate: "navigator-compensate",
  screen: "screener",
  doubt: "sceptic",
  assess: "acceptor",
} as const;

/** The name that `models.roles` knows a role by. All of the navigator's jobs share one. */
export function seatOf(roleName: string): string {
  return roleName.startsWith("navigator-") ? "navigator" : roleName;
}

export function roleNameFor({ task, policy }: JobContext, job: Job): string {
  if (job.kind !== "work" && job.kind !== "review") return sure(named(roleNames, job.kind), "a model's job");
  const { role } = stepById(task, job.step);
  if (job.kind === "work") return role;
  return named(policy.workers, role)?.writes === "document" ? "reviewer" : "code-reviewer";
}

function isSecondReview(task: Task, job: Job): boolean {
  const state = job.kind === "review" ? stepById(task, job.step).state : null;
  return state?.phase === "reviewing" && state.first !== null;
}

/** A second opinion is worth most from a model that does not share the first one's blind spots. */
export function modelFor({ task, catalog }: JobContext, job: Job, role: Role): Model {
  const independent = job.kind === "doubt" || isSecondReview(task, job);
  return independent
    ? catalog.otherVendor(role.name, role.tier)
    : catalog.forRole(seatOf(role.name), role.tier);
}

/** The files that a job's tools see, and what their `diff` compares with. */
export function treesFor(task: Task, job: Job): { tree: TreeRef; since: TreeRef } {
  const id = stepOf(job);
  const draft = id === null ? null : draftOf(stepById(task, id));
  if (draft) return { tree: draft.tree, since: draft.base };
  return { tree: task.set.tree, since: job.kind === "doubt" ? (task.stage?.before.tree ?? null) : null };
}

export function labelFor(task: Task, { job, loop }: Effect, role: Role): CallLabel {
  return {
    task: task.id,
    role: isSecondReview(task, job) ? `second-${role.name}` : role.name,
    stage: task.phase.name === "staged" ? (stageName(task) ?? "") : "",
    step: stepOf(job) ?? "",
    round: roundOf(task, job),
    turn: loop.turn,
  };
}

function roundOf(task: Task, job: Job): number {
  if ("step" in job) return draftOf(stepById(task, job.step))?.round ?? 1;
  if (job.kind === "digest") return job.part + 1;
  if (job.kind === "listen") return job.revision;
  if (job.kind === "intake") return task.questionRounds + 1;
  return job.kind === "plan" ? (task.stage?.version ?? 0) + 1 : 1;
}
