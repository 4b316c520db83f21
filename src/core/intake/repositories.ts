import { startOn } from "../branches/start.js";
import { newGitState, setFeedbackAside } from "../branches/state.js";
import { sentence } from "../../text/sentence.js";
import type { Choice, SubjectOf } from "../hold.js";
import { clip, type Decision, post, type Refusal } from "../kernel/decision.js";
import type { Effect } from "../kernel/effect.js";
import type { Fault } from "../kernel/fault.js";
import { openHold } from "../kernel/waiting.js";
import { planRoute } from "../plan/replan.js";
import { named, type Policy } from "../policy.js";
import type { Task } from "../task.js";
import { isGrantedTo } from "../thread/channel.js";
import type { Brief } from "./brief.js";

export function grantedRepositories({ channel }: Task, policy: Policy): string[] {
  return Object.entries(policy.repositories)
    .filter(([, { channels }]) => isGrantedTo(channel, channels))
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

function hasWork({ set, git }: Task): boolean {
  return set.tree !== null || git.pushed !== null || git.earlierBases.length > 0;
}

/** Why a brief cannot be worked on here. It is found before any plan is paid for. */
export function workspaceFault({ task, policy }: Decision, brief: Brief): Fault | null {
  const { repository } = brief;
  if (repository !== "" && !grantedRepositories(task, policy).includes(repository))
    return notGranted(repository);
  if (repository !== "" && task.base && hasWork(task) && task.base.repository !== repository) {
    const cause = sentence("rules.otherRepository", { inUse: task.base.repository, repository });
    return { kind: "lasting", cause };
  }
  if (brief.purpose === "review" && (task.stage || task.closed.length > 0))
    return { kind: "lasting", cause: sentence("github.reviewElsewhere") };
  if (
    (brief.startFrom !== "" || brief.purpose !== "change") &&
    grantedRepositories(task, policy).length === 0
  )
    return { kind: "lasting", cause: sentence("github.noRepository") };
  const forAnAction = brief.actions.some((name) => named(policy.actions, name)?.needsNative);
  return brief.sandbox === "native" || forAnAction ? needsNative(policy) : null;
}

/** Asked before every effect, since a grant can be withdrawn while a task waits. */
export function repositoryFault({ task, policy }: Decision, { job, loop }: Effect): Fault | null {
  const asked = loop.browsed?.named && loop.browsed.repository;
  const repository = "repository" in job ? job.repository : (asked ?? task.base?.repository);
  if (repository === undefined || job.kind === "read") return null;
  if (!grantedRepositories(task, policy).includes(repository)) return notGranted(repository);
  return job.kind === "prepare" && task.sandbox === "native" ? needsNative(policy) : null;
}

/** The repository that the request names, else the channel's only one, else a person's choice. */
export function chooseWorkspace(d: Decision, brief: Brief): void {
  const { task, policy } = d;
  setFeedbackAside(task.git);
  const others = brief.otherRepositories.filter((name) => name !== brief.repository).slice(0, 10);
  if (others.length > 0) {
    const text = sentence("github.oneRepository", { others: others.map((name) => clip(name, 100)) });
    post(d, { kind: "repositoryNews", text, url: "" });
  }
  const staysOnBranch = task.git.start !== null && ["", task.base?.repository].includes(brief.repository);
  if (task.base && (hasWork(task) || staysOnBranch)) return startOn(d, task.base.repository);
  task.base = null;
  task.git = { ...newGitState(), trusted: task.git.trusted };
  task.sandbox = brief.sandbox === "embedded" || policy.nativeMissing !== null ? "embedded" : "native";
  const namesGit = brief.startFrom !== "" || brief.purpose !== "change";
  const wanted = brief.usesRepository || namesGit || brief.result === "code" || brief.actions.length > 0;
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

function prepare(d: Decision, repository: string): void {
  d.task.sandbox = named(d.policy.repositories, repository)?.sandbox ?? d.task.sandbox;
  startOn(d, repository);
}
