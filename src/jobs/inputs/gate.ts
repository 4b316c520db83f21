import { openStage } from "../../core/kernel/decision.js";
import { pullRequestFor } from "../../core/deliver/actions.js";
import { StepRecord } from "../../core/step/step.js";
import { readAll, readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import {
  type ArtifactInput,
  artifactInput,
  type ChecksInput,
  changedPaths,
  checksInput,
  type ThreadInput,
  threadListing,
} from "./files.js";

interface GateInput {
  artifact: ArtifactInput;
  checks: ChecksInput;
  thread: ThreadInput;
  /** The stages still to come, with their goals. */
  later: { stage: string; goal: string }[];
}

async function gateInput(context: JobContext, wholeTask: boolean): Promise<GateInput> {
  const { task, blobs } = context;
  const { phase, before } = openStage(task);
  const later = task.route.slice(task.closed.length + 1);
  return {
    artifact: await artifactInput(context, wholeTask ? null : before.tree, task.set.tree),
    checks: await checksInput(context, "report" in phase ? phase.report : null),
    thread: await threadListing(context),
    later: await Promise.all(
      later.map(async ({ name, goal }) => ({ stage: name, goal: await readText(blobs, goal) })),
    ),
  };
}

/** The sceptic sees the brief and the artifacts: no plan, no review, and no worker's account. */
export async function doubtInput(context: JobContext): Promise<GateInput & { earlierFiles: string[] }> {
  const earlierFiles = await changedPaths(context, null, openStage(context.task).before.tree);
  return { ...(await gateInput(context, false)), earlierFiles: earlierFiles.slice(-100) };
}

export async function assessInput(
  context: JobContext,
): Promise<GateInput & { deliverables: string[]; actions: string[] }> {
  const { task } = context;
  const pullRequest = pullRequestFor(context);
  const actions = [...(pullRequest ? [pullRequest.name] : []), ...(task.brief?.actions ?? [])];
  const gate = await gateInput(context, true);
  const checks = { ...gate.checks, files: await fileChecksOnResult(context) };
  return { ...gate, checks, deliverables: task.set.deliverables, actions };
}

/** A step's checks are evidence for the result only if they ran on that very tree. */
async function fileChecksOnResult(context: JobContext): Promise<ChecksInput["files"]> {
  const { task, blobs } = context;
  const refs = openStage(task).steps.flatMap(({ state }) => (state.phase === "passed" ? state.record : []));
  const last = (await readAll(blobs, refs, StepRecord)).find(({ tree }) => tree === task.set.tree);
  return (await checksInput(context, last?.checked?.report ?? null)).files;
}
