import { gatesSoFar } from "../core/gate/close-stage.js";
import { outputs } from "../core/model-outputs.js";
import type { Problem } from "../core/step/review.js";
import { openStage } from "../core/task.js";
import { openFindings } from "../store/open-findings.js";
import type { Text } from "../text/sentence.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { type GateInput, gateInput } from "./inputs/gate.js";
import { withQuotesChecked } from "./inputs/numbered-diff.js";
import { quotableTexts, workingNotes } from "./inputs/quotable.js";

async function assessInput(
  context: JobContext,
): Promise<GateInput & { deliverables: string[]; actions: string[]; notShown: Text[]; findings: Problem[] }> {
  const { task } = context;
  const actions = task.brief?.actions ?? [];
  const gate = await gateInput(context, true);
  const { phase, notShown } = openStage(task);
  const findings = await openFindings(
    context.blobs,
    gatesSoFar(task, "summary" in phase ? phase.summary : null),
  );
  return { ...gate, notShown, findings, deliverables: task.set.deliverables, actions };
}

/** Sets each acceptance criterion against its evidence. */
export const assessJob: ModelJob<"assess"> = {
  role: "acceptor",
  input: assessInput,
  answer: asJson(outputs.assessment, async (assessment, context) => {
    const { phase } = openStage(context.task);
    const trees = { tree: context.task.set.tree, since: null };
    // What a criterion asks for has to be in what people receive.
    const notes = await workingNotes(context, trees.tree, context.task.set.deliverables);
    const texts = await quotableTexts(context, trees, [], "report" in phase ? phase.report : null, notes);
    return withQuotesChecked(assessment, texts);
  }),
};
