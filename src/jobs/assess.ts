import { pullRequestFor } from "../core/deliver/actions.js";
import { outputs } from "../core/model-outputs.js";
import { withTrueQuotes } from "../core/step/review.js";
import { StepRecord } from "../core/step/step.js";
import { openStage } from "../core/task.js";
import { readAll } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { type ChecksInput, checksInput, quotableTexts } from "./inputs/files.js";
import { type GateInput, gateInput } from "./inputs/gate.js";

async function assessInput(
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

/** Sets each acceptance criterion against its evidence. */
export const assessJob: ModelJob<"assess"> = {
  role: "acceptor",
  input: assessInput,
  answer: asJson(outputs.assessment, async (assessment, context) => {
    const texts = await quotableTexts(context, { tree: context.task.set.tree, since: null }, []);
    return { ...assessment, criteria: withTrueQuotes(assessment.criteria, texts) };
  }),
};
