import { outputs } from "../core/model-outputs.js";
import type { StepSpec } from "../core/plan/plan.js";
import type { Issue, Review } from "../core/step/review.js";
import type { Brake } from "../core/step/step.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob, onStep } from "./definition.js";
import { checksInput, type ChecksInput } from "./inputs/files.js";
import { type StageInput, stageInput, withExisting } from "./inputs/planning.js";
import { historyOf, issuesById, type RoundLine, loadStep, unmetOf } from "./inputs/step.js";

interface CompensateInput extends StageInput {
  step: StepSpec & { requestedChange: boolean };
  brake: Brake | null;
  history: RoundLine[];
  issues: Issue[];
  unmet: Review["criteria"];
  checks: ChecksInput;
}

async function compensateInput(context: JobContext, id: string): Promise<CompensateInput> {
  const current = await loadStep(context, id);
  const { step, spec, draft } = current;
  return {
    ...(await stageInput(context)),
    step: { ...spec, requestedChange: step.origin === "change" },
    brake: step.state.phase === "stuck" ? step.state.brake : null,
    history: historyOf(current),
    issues: issuesById(
      current,
      draft.open.map((issue) => issue.id),
    ),
    unmet: await unmetOf(context, current),
    checks: await checksInput(context, draft.checked?.report ?? null),
  };
}

/** Finds another way for a stuck step. */
export const compensateJob: ModelJob<"compensate"> = {
  ...onStep,
  role: "navigator-compensate",
  input: (context, { step }) => compensateInput(context, step),
  answer: asJson(outputs.compensation, withExisting),
};
