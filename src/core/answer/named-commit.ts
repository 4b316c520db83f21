import { catalogFor } from "../../text/languages.js";
import { sentence } from "../../text/sentence.js";
import { askWhere } from "../branches/start.js";
import { newGitState } from "../branches/state.js";
import type { Brief } from "../intake/brief.js";
import { grantedRepositories } from "../intake/repositories.js";
import type { Job } from "../jobs.js";
import { clip, type Decision, post, sure } from "../kernel/decision.js";
import { type Effect, nameToSeek } from "../kernel/effect.js";
import { carryOn } from "../kernel/scheduling.js";
import type { Task } from "../task.js";
import { ask, maxSuggestions } from "../thread/discussion.js";
import type { Browsed, Sought } from "../browsed.js";

/**
 * The name that an answer is to look for, or "". Without a repository there is no base to mistake
 * for the named commit, and the web or a connection may still know the name, so the answer goes ahead.
 */
export function startingFrom({ task, policy }: Decision, name: string): string {
  return name && grantedRepositories(task, policy).length > 0 ? clip(name.trim(), 400) : "";
}

/** The answer goes on at the commit that was found. A name that leads nowhere never falls back to the base. */
export function sought(d: Decision, effect: Effect, found: Sought): void {
  const { task } = d;
  const { job, loop } = effect;
  if ("browsed" in found) {
    task.hasReadPrivate = true;
    return carryOn(d, job, { ...loop, browsed: found.browsed });
  }
  const { repository, similar } = found;
  const name = clip(sure(nameToSeek(effect), "a name"), 200);
  const repositories = grantedRepositories(task, d.policy).slice(0, maxSuggestions);
  // Anyone may ask by mention, so such a question must not leave the task waiting on a card.
  if (job.kind === "answer") {
    const cause =
      repository === null
        ? sentence("talk.whichRepository", { name, repositories })
        : sentence("talk.noSuchCommit", { name, repository, similar });
    return post(d, { kind: "unanswered", by: job.by, cause });
  }
  if (repository !== null) return askWhere(d, sentence("github.notFound", { name, repository }), similar);
  const text = catalogFor(task.language).talk.whichRepository({ name, repositories: [] });
  task.phase = { name: "asking" };
  ask(d, [{ text, suggestions: repositories, assumption: repositories[0] ?? name }], null);
}

/** The task as a job sees it. A named commit is read as it is, without the task's own base and changes. */
export function asSeenAt(task: Task, browsed: Browsed | null): Task {
  if (!browsed?.named) return task;
  const git = { ...newGitState(), start: browsed.named.place };
  return { ...task, base: null, git, set: { ...task.set, tree: null } };
}

/** For a task as its job sees it. Approving a fork's commit covers checks and steps, and never an answer. */
export function mayRunCommands({ git }: Task, job: Job): boolean {
  return job.kind === "work" || !git.start?.foreign;
}

/** A task that grows out of an answer starts where that answer read, unless its brief says otherwise. */
export function fromLastAnswer({ answeredAt }: Task, brief: Brief): Brief {
  if (!answeredAt || !["", answeredAt.repository].includes(brief.repository)) return brief;
  if (brief.startFrom !== "" && brief.startFrom !== answeredAt.startFrom) return brief;
  return { ...brief, ...answeredAt };
}
