import { sentence } from "../../text/sentence.js";
import type { Choice, SubjectOf } from "../hold.js";
import type { Answers, Job } from "../jobs.js";
import type { Decision, Refusal } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { openHold } from "../kernel/waiting.js";
import { planRoute } from "../plan/replan.js";
import { named, type Policy } from "../policy.js";
import type { Task } from "../task.js";
import type { Brief } from "./brief.js";

/** A channel that is shared with another organisation must be granted by name. */
export function grantedRepositories({ channel }: Task, policy: Policy): string[] {
  const grants = [channel.id, `#${channel.name}`, ...(channel.shared ? [] : ["*"])];
  return Object.entries(policy.repositories)
    .filter(([, { channels }]) => channels.some((grant) => grants.includes(grant)))
    .map(([name]) => name);
}

export function offeredActions(task: Task, policy: Policy): string[] {
  const granted = grantedRepositories(task, policy);
  return Object.entries(policy.actions)
    .filter(([, { repository }]) => granted.includes(repository))
    .map(([name]) => name);
}

function notGranted(repository: string): Fault {
  const cause = sentence("rules.repositoryNotGranted", { repository });
  return { kind: "lasting", cause };
}

function needsNative({ nativeMissing }: Policy): Fault | null {
  if (nativeMissing === null) return null;
  return { kind: "lasting", cause: sentence("rules.needsNative", { nativeMissing }) };
}

/** Why a brief cannot be worked on here. It is found before any plan is paid for. */
export function workspaceFault({ task, policy }: Decision, brief: Brief): Fault | null {
  const { repository } = brief;
  if (repository !== "" && !grantedRepositories(task, policy).includes(repository))
    return notGranted(repository);
  if (repository !== "" && task.base && task.set.tree !== null && task.base.repository !== repository) {
    const cause = sentence("rules.otherRepository", { inUse: task.base.repository, repository });
    return { kind: "lasting", cause };
  }
  const forAnAction = brief.actions.some((name) => named(policy.actions, name)?.needsNative);
  return brief.sandbox === "native" || forAnAction ? needsNative(policy) : null;
}

/** Asked before every effect, since a grant can be withdrawn while a task waits. */
export function repositoryFault({ task, policy }: Decision, job: Job): Fault | null {
  const repository = job.kind === "prepare" ? job.repository : task.base?.repository;
  if (repository === undefined || job.kind === "read") return null;
  if (!grantedRepositories(task, policy).includes(repository)) return notGranted(repository);
  return job.kind === "prepare" && task.sandbox === "native" ? needsNative(policy) : null;
}

/** The repository that the request names, else the channel's only one, else a person's choice. */
export function chooseWorkspace(d: Decision, brief: Brief): void {
  const { task, policy } = d;
  if (task.base && task.set.tree !== null) return planRoute(d);
  task.base = null;
  task.sandbox = brief.sandbox === "embedded" || policy.nativeMissing !== null ? "embedded" : "native";
  const wanted = brief.usesRepository || brief.result === "code" || brief.actions.length > 0;
  const repositories =
    brief.repository !== "" ? [brief.repository] : wanted ? grantedRepositories(task, policy) : [];
  const [only] = repositories;
  if (only === undefined) return planRoute(d);
  if (repositories.length === 1) return prepare(d, only);
  task.phase = { name: "choosingRepository" };
  openHold(d, { kind: "repository", repositories }, ["pick", "cancel"]);
}

export function repositoryChosen(
  d: Decision,
  subject: SubjectOf<"repository">,
  choice: Choice,
): Refusal | void {
  if (choice.name !== "pick" || !subject.repositories.includes(choice.repository)) {
    return { reason: "invalid", problems: [sentence("rules.repositoryNotOffered")] };
  }
  prepare(d, choice.repository);
}

function prepare({ task, policy }: Decision, repository: string): void {
  task.sandbox = named(policy.repositories, repository)?.sandbox ?? task.sandbox;
  task.phase = { name: "preparing", repository };
}

export function prepared(d: Decision, repository: string, { commit, survey }: Answers["prepare"]): void {
  d.task.base = { repository, commit, survey };
  planRoute(d);
}
