import { outputs } from "../core/model-outputs.js";
import type { StepSpec } from "../core/plan/plan.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob, onStep } from "./definition.js";
import { type ArtifactInput, artifactInput } from "./inputs/files.js";
import { loadStep } from "./inputs/step.js";

export interface ScreenInput {
  step: StepSpec & { requestedChange: boolean };
  artifact: ArtifactInput;
}

export async function screenInput(context: JobContext, id: string): Promise<ScreenInput> {
  const { step, spec, draft } = await loadStep(context, id);
  return {
    step: { ...spec, requestedChange: step.origin === "change" },
    artifact: await artifactInput(context, draft.base, draft.tree),
  };
}

/** A cheap look for faults that would waste a review. */
export const screenJob: ModelJob<"screen"> = {
  ...onStep,
  role: "screener",
  input: (context, { step }) => screenInput(context, step),
  answer: asJson(outputs.screen),
};
