import { type Job, stepOf } from "../../core/jobs.js";
import type { Effect } from "../../core/kernel/effect.js";
import { usable } from "../../core/plan/uses.js";
import { webUse } from "../../core/plan/web-access.js";
import { named } from "../../core/policy.js";
import { stageName, stepById, type Task } from "../../core/task.js";
import type { CallLabel, Model } from "../../models/model.js";
import { builtInTools } from "../../tools/built-in.js";
import type { Connection } from "../../tools/connections/connection.js";
import { connectionTools } from "../../tools/connections/tools.js";
import type { Tool } from "../../tools/tool.js";
import type { JobContext } from "../context.js";
import type { Trees } from "../definition.js";
import type { Role } from "../prompts/library.js";
import { isSecondReview } from "../review.js";
import { modelJobOf } from "../table.js";
import { webTools, webToolsFor } from "./web-access.js";

/** The name that `models.roles` knows a role by. All of the navigator's jobs share one. */
export function modelRoleOf(roleName: string): string {
  return roleName.startsWith("navigator-") ? "navigator" : roleName;
}

export function labelFor(task: Task, { job, loop }: Effect, role: Role): CallLabel {
  return {
    task: task.id,
    role: isSecondReview(task, job) ? `second-${role.name}` : role.name,
    stage: task.phase.name === "staged" ? (stageName(task) ?? "") : "",
    step: stepOf(job) ?? "",
    round: modelJobOf(job).round?.(task, job) ?? 1,
    turn: loop.turn,
  };
}

export async function roleNameFor(context: JobContext, job: Job): Promise<string> {
  const { role } = modelJobOf(job);
  return typeof role === "string" ? role : role(context, job);
}

export function modelFor({ task, catalog }: JobContext, job: Job, role: Role): Model {
  return modelJobOf(job).wantsOtherVendor?.(task, job)
    ? catalog.otherVendor(role.name, role.tier)
    : catalog.forRole(modelRoleOf(role.name), role.tier);
}

export function treesFor(task: Task, job: Job): Trees {
  return modelJobOf(job).trees?.(task, job) ?? { tree: task.set.tree, since: null };
}

/** What a job may reach outside the workspace. A grant can be withdrawn after the plan's approval. */
export function usesOf({ task, policy }: JobContext, job: Job): string[] {
  const granted = usable(task, policy);
  if (job.kind === "quick" || job.kind === "answer") return granted;
  return job.kind === "work" ? stepById(task, job.step).uses.filter((name) => granted.includes(name)) : [];
}

/** The role's own tools, and those that come with what the job may reach. */
export function toolsFor(context: JobContext, job: Job, role: Role): Tool[] {
  const connected = connectionsFor(context, job).length > 0 ? connectionTools : [];
  return [
    ...toolsOf(role.tools),
    ...(usesOf(context, job).includes(webUse) ? webToolsFor(context) : []),
    ...connected.filter(({ reach }) => reach === "read" || job.kind === "work"),
  ];
}

/** A step's reviewer may read what its worker could, to see the sources for itself. */
export function connectionsFor(context: JobContext, job: Job): Connection[] {
  const uses = usesOf(context, job.kind === "review" ? { kind: "work", step: job.step } : job);
  return uses.flatMap((name) => named(context.connections, name) ?? []);
}

/** The one place where names become tools. */
export function toolsOf(names: string[]): Tool[] {
  const all = [...builtInTools, ...connectionTools, ...webTools];
  return names.flatMap((name) => all.find((tool) => tool.name === name) ?? []);
}
