import { outputs } from "../core/model-outputs.js";
import type { StepSpec } from "../core/plan/plan.js";
import type { Issue } from "../core/step/review.js";
import { RoundRecord, StepRecord } from "../core/step/step.js";
import { stepById } from "../core/task.js";
import { Question } from "../core/thread/question.js";
import { readAll, readSpec, readText } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob, onStep } from "./definition.js";
import { checksInput, type ChecksInput } from "./inputs/files.js";
import { type StageInput, stageInput, withExisting } from "./inputs/planning.js";

interface GrowInput extends StageInput {
  step: StepSpec & { requestedChange: boolean };
  gap: Question | null;
  bug: { account: string; checks: ChecksInput; issues: Issue[] } | null;
}

async function growInput(context: JobContext, id: string): Promise<GrowInput> {
  const { task, blobs } = context;
  const step = stepById(task, id);
  const { state } = step;
  const record = state.phase === "passed" ? await blobs.read(state.record, StepRecord) : null;
  return {
    ...(await stageInput(context)),
    step: { ...(await readSpec(blobs, step)), requestedChange: step.origin === "change" },
    gap: state.phase === "gap" ? await blobs.read(state.question, Question) : null,
    bug: record && {
      account: await readText(blobs, record.summary),
      checks: await checksInput(context, record.checked?.report ?? null),
      issues: (await readAll(blobs, record.rounds.slice(-1), RoundRecord)).flatMap(({ issues }) => issues),
    },
  };
}

/** Decides what to do about a worker's gap, or a bug that a tester found. */
export const growJob: ModelJob<"grow"> = {
  ...onStep,
  role: "navigator-grow",
  input: (context, { step }) => growInput(context, step),
  answer: asJson(outputs.growth, withExisting),
};
