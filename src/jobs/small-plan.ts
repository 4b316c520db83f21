import { sure } from "../core/kernel/decision.js";
import { PlanRecord } from "../core/plan/plan.js";
import type { CodeJob } from "./definition.js";
import { inputTokensOf, withExisting } from "./inputs/planning.js";

/** Sets the plan that intake wrote, or a schedule's, against the files that the task really starts from. */
export const smallPlanJob: CodeJob<"smallPlan"> = {
  async run(context) {
    const written = await context.blobs.read(sure(context.task.brief?.plan, "intake's plan"), PlanRecord);
    const plan = await withExisting(written, context);
    const made = plan.steps.length > 1 ? plan.steps.flatMap(({ outputs }) => outputs) : [];
    // Intake may name a file that it has not seen. The worker can look for the right one.
    const steps = plan.steps.map((step) => ({
      ...step,
      inputs: step.inputs.filter((path) => plan.existing.includes(path) || made.includes(path)),
    }));
    return { ...plan, steps, inputTokens: await inputTokensOf(context, steps) };
  },
};
