import { pathsNamed, type StepSpec, type StepSpecs } from "../../core/plan/plan.js";
import type { DecisionLog } from "../../core/plan/stage.js";
import { openStage, stageName } from "../../core/task.js";
import { readSpec } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { bytesPerToken } from "../prompts/token-cap.js";
import { likelyBytesRead } from "./abridge.js";
import { documentsInput, type DocumentsInput } from "./documents.js";
import { readFiles, type ThreadInput, threadInput } from "./files.js";
import {
  type ArtifactLine,
  artifactLine,
  type Earlier,
  earlierInput,
  type WorkspaceInput,
  workspaceInput,
} from "./task.js";

/** What the navigator needs in order to write steps. */
export interface StageInput extends WorkspaceInput {
  workers: { name: string; description: string; writes: string }[];
  maxSteps: number;
  parsable: string[];
  documents: DocumentsInput;
  thread: ThreadInput;
  earlier: Earlier;
  steps: (ArtifactLine & { id: string; role: string; phase: string; needs: string[] })[];
  log: DecisionLog;
}

export async function stageInput(context: JobContext): Promise<StageInput> {
  const { task, library, policy } = context;
  const { steps, log } = openStage(task);
  return {
    ...(await workspaceInput(context)),
    workers: [...library.roles.values()].flatMap(({ name, description, writes }) =>
      writes ? [{ name, description, writes }] : [],
    ),
    maxSteps: policy.limits.stepsPerStage,
    parsable: policy.parsable,
    documents: await documentsInput(context, task.set.tree),
    thread: { ...(await threadInput(context, 0)), text: "", digests: [] },
    earlier: await earlierInput(context),
    steps: await Promise.all(
      steps.map(async (step) => {
        const { id, role, needs, state } = step;
        return {
          ...(await artifactLine(context, stageName(task) ?? "", step)),
          id,
          role,
          needs,
          phase: state.phase,
        };
      }),
    ),
    log,
  };
}

/** The paths that new steps name which are there now, or which a step that they depend on is yet to write. */
async function existingFor(
  { task, blobs, workspace, workspaces }: JobContext,
  steps: StepSpec[],
): Promise<string[]> {
  const paths = pathsNamed(steps);
  const needed = openStage(task).steps.filter(({ id }) => steps.some(({ needs }) => needs.includes(id)));
  const planned = (await Promise.all(needed.map((step) => readSpec(blobs, step)))).flatMap(
    (spec) => spec.outputs,
  );
  const there = await workspaces.existing(workspace, task.set.tree, paths);
  return paths.filter((path) => there.includes(path) || planned.includes(path));
}

export async function withExisting<T extends StepSpecs>(
  value: T,
  context: JobContext,
): Promise<T & { existing: string[] }> {
  return { ...value, existing: await existingFor(context, value.steps) };
}

/** For the estimate. An input that an earlier step is yet to write is part of a typical step's cost. */
export async function inputTokensOf(context: JobContext, steps: StepSpec[]): Promise<number> {
  let bytes = 0;
  for (const { inputs } of steps) {
    await readFiles(context, context.task.set.tree, inputs, undefined, (path, text) => {
      bytes += likelyBytesRead(path, text);
      return "";
    });
  }
  return Math.ceil(bytes / bytesPerToken);
}
