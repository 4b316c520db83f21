import type { Answer } from "../core/answers.js";
import { stepById, sure } from "../core/kernel/decision.js";
import type { Action, Job } from "../core/kernel/effect.js";
import type { Result } from "../core/events.js";
import { named, type Policy } from "../core/policy.js";
import { draftOf } from "../core/step/step.js";
import type { Task } from "../core/task.js";
import type { Blobs } from "../store/blobs.js";
import { readSpec } from "../store/read-blobs.js";
import { pullRequestBody } from "./reports.js";
import { workspaceOf } from "./task-workspace.js";
import { type ActionRequest, WorkspaceFault, type Workspaces } from "./workspace.js";

export interface Bench {
  workspaces: Workspaces;
  policy: Policy;
  /** The hosts and secrets that the operator gave each action. */
  access: Record<string, { hosts: string[]; env: Record<string, string> }>;
}

export const workspaceJobs: Job["kind"][] = ["prepare", "check", "merge", "test", "act"];

/** Does the jobs that need files and no model. */
export async function doWorkspaceJob(
  bench: Bench,
  task: Task,
  job: Job,
  blobs: Blobs,
  signal: AbortSignal,
): Promise<Result> {
  try {
    return { type: "answered", answer: await answerTo(bench, task, job, blobs, signal), transcript: null };
  } catch (error) {
    if (error instanceof WorkspaceFault) return { type: "fault", fault: error.fault, transcript: null };
    throw error;
  }
}

async function answerTo(
  bench: Bench,
  task: Task,
  job: Job,
  blobs: Blobs,
  signal: AbortSignal,
): Promise<Answer> {
  const { workspaces, policy } = bench;
  const workspace = await workspaceOf(task, blobs);
  switch (job.kind) {
    case "prepare": {
      const { commit, survey } = await workspaces.prepare(job.repository, task.sandbox, signal);
      return { job: "prepare", value: { commit, survey: blobs.add(survey) } };
    }
    case "check": {
      const step = stepById(task, job.step);
      const { outputs, checks } = await readSpec(blobs, step);
      const { tree } = sure(draftOf(step), "a draft");
      const operatorChecks = named(policy.workers, step.role)?.writes !== "document";
      return {
        job: "check",
        value: await workspaces.runChecks(workspace, { tree, outputs, checks, operatorChecks }, signal),
      };
    }
    case "merge": {
      const { base, tree } = sure(draftOf(stepById(task, job.step)), "a draft");
      return {
        job: "merge",
        value: await workspaces.merge(workspace, { base, ours: task.set.tree, theirs: tree }),
      };
    }
    case "test": {
      const checks = task.set.tests.map((command) => ({ kind: "tests", command }) as const);
      const request = { tree: task.set.tree, outputs: [], checks, operatorChecks: true };
      return { job: "test", value: await workspaces.runChecks(workspace, request, signal) };
    }
    case "act":
      return {
        job: "act",
        value: await workspaces.runAction(workspace, await requestFor(bench, task, job.action, blobs)),
      };
    default:
      throw new Error(`A ${job.kind} job is not a workspace's.`);
  }
}

/** The command and the tree are those that were approved, whatever the settings say by now. */
async function requestFor(
  { access }: Bench,
  task: Task,
  { name, command, tree }: Action,
  blobs: Blobs,
): Promise<ActionRequest> {
  if (command !== null)
    return { kind: "command", tree, command, ...(named(access, name) ?? { hosts: [], env: {} }) };
  return { kind: "pullRequest", tree, title: task.title, body: await pullRequestBody(task, blobs) };
}
