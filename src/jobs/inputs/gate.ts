import { openStage } from "../../core/task.js";
import { readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import {
  type ArtifactInput,
  artifactInput,
  type ChecksInput,
  checksInput,
  type ThreadInput,
  threadListing,
} from "./files.js";

export interface GateInput {
  artifact: ArtifactInput;
  checks: ChecksInput;
  thread: ThreadInput;
  /** The stages still to come, with their goals. */
  later: { stage: string; goal: string }[];
}

export async function gateInput(context: JobContext, wholeTask: boolean): Promise<GateInput> {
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
