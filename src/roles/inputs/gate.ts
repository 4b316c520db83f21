import { openStage } from "../../core/decision.js";
import { pullRequestFor } from "../../core/actions.js";
import { StepRecord } from "../../core/step.js";
import { readAll, readText } from "../../store/filed.js";
import type { Scene } from "../scene.js";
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

async function gateInput(scene: Scene, wholeTask: boolean): Promise<GateInput> {
  const { task, blobs } = scene;
  const { phase, before } = openStage(task);
  const later = task.route.slice(task.closed.length + 1);
  return {
    artifact: await artifactInput(scene, wholeTask ? null : before.tree, task.set.tree),
    checks: await checksInput(scene, "report" in phase ? phase.report : null),
    thread: await threadListing(scene),
    later: await Promise.all(
      later.map(async ({ name, goal }) => ({ stage: name, goal: await readText(blobs, goal) })),
    ),
  };
}

/** The sceptic sees the brief and the artifacts: no plan, no review, and no worker's account. */
export async function doubtInput(scene: Scene): Promise<GateInput & { earlierFiles: string[] }> {
  const earlierFiles = await changedPaths(scene, null, openStage(scene.task).before.tree);
  return { ...(await gateInput(scene, false)), earlierFiles: earlierFiles.slice(-100) };
}

export async function assessInput(
  scene: Scene,
): Promise<GateInput & { deliverables: string[]; actions: string[] }> {
  const { task } = scene;
  const pullRequest = pullRequestFor(scene);
  const actions = [...(pullRequest ? [pullRequest.name] : []), ...(task.brief?.actions ?? [])];
  const gate = await gateInput(scene, true);
  const checks = { ...gate.checks, files: await fileChecksOnResult(scene) };
  return { ...gate, checks, deliverables: task.set.deliverables, actions };
}

/** A step's checks are evidence for the result only if they ran on that very tree. */
async function fileChecksOnResult(scene: Scene): Promise<ChecksInput["files"]> {
  const { task, blobs } = scene;
  const refs = openStage(task).steps.flatMap(({ state }) => (state.phase === "passed" ? state.record : []));
  const last = (await readAll(blobs, refs, StepRecord)).find(({ tree }) => tree === task.set.tree);
  return (await checksInput(scene, last?.checked?.report ?? null)).files;
}
