import { type Decision, storeBlob, takeId } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { toStep } from "../plan/new-steps.js";
import { noStepTests, type StepSpec } from "../plan/plan.js";
import type { StageSummary } from "../plan/stage.js";
import type { Step } from "../step/step.js";
import { openStage } from "../task.js";
import { constrain } from "../thread/constraints.js";
import { steer } from "../thread/steering.js";
import { namesOtherFormat } from "./other-format.js";

/** Adds a step whose action is the person's own words. Their request is its approval, so no plan is shown. */
export function requestChange(d: Decision, change: string, by: string, gate: Ref<StageSummary>): void {
  const { task } = d;
  const stage = openStage(task);
  const code = task.brief?.result === "code";
  // Formats belong to the brief, so no edit of the files could switch one.
  if (!code && namesOtherFormat(change, task.brief?.formats ?? []))
    return steer(d, { by, text: storeBlob(d, change), files: [] }, { constraint: change, alters: "brief" });
  stage.beforeChanges ??= gate;
  const { tests, deliverables } = task.set;
  const spec: StepSpec = {
    id: `change-${takeId(d)}`,
    title: change,
    role: code ? "coder" : "writer",
    action: change,
    needs: [],
    inputs: deliverables,
    outputs: [],
    criteria: [change],
    checks: tests.map((command) => ({ kind: "tests", command })),
    tests: noStepTests,
    uses: widestUses(stage.steps),
    serves: [],
    critical: true,
    risky: false,
    secondReview: false,
    deliver: false,
  };
  const request = constrain(d, { source: "change", about: "", text: change, by });
  stage.steps.push(toStep(task, spec, storeBlob(d, { steps: [spec] }), "change"));
  stage.changing = { from: task.set.tree, request };
  stage.phase = { name: "working" };
}

/** A change may need what the work reached. Pooling all steps' uses would join what no plan showed together. */
function widestUses(steps: Step[]): string[] {
  const passed = steps.filter(({ state }) => state.phase === "passed");
  return passed.reduce<string[]>((widest, { uses }) => (uses.length >= widest.length ? uses : widest), []);
}
