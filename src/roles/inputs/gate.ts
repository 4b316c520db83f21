import { openStage } from "../../core/decision.js";
import { pullRequestFor } from "../../core/actions.js";
import { readText } from "../../store/filed.js";
import type { Scene } from "../scene.js";
import {
  type ArtifactInput,
  artifactInput,
  type ChecksInput,
  changedPaths,
  checksInput,
  type ThreadInput,
  threadInput,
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
    thread: { ...(await threadInput(scene, 0)), text: "", digests: [] },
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
  return { ...(await gateInput(scene, true)), deliverables: task.set.deliverables, actions };
}
