import { type Decision, storeBlob } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { type PlanRecord, type SmallStep, StepSpec } from "../plan/plan.js";
import { fullSize, type Size } from "../plan/size.js";
import type { Brief } from "./brief.js";

const maxSmallCriteria = 5;

/** A small task's route may be left out. */
export function withRoute(brief: Brief): Brief {
  return brief.route.length > 0 ? brief : { ...brief, route: [{ stage: "build", goal: "", steps: 1 }] };
}

function fitsSmallTask({ route, criteria, actions }: Brief): boolean {
  return route.length === 1 && criteria.length <= maxSmallCriteria && actions.length === 0;
}

/** The step's criteria are the brief's, which is what lets its review stand for the acceptor. */
function smallTaskStep(brief: Brief, step: SmallStep): StepSpec {
  return {
    ...step,
    id: "task",
    title: brief.title,
    needs: [],
    criteria: brief.criteria,
    serves: brief.criteria.map((_, i) => i + 1),
    critical: true,
    risky: false,
    secondReview: false,
    deliver: brief.result === "document",
  };
}

/** What intake had before it when it wrote a brief. */
export interface Written {
  lessons: string[];
  /** It read the base branch, and the task starts somewhere else. */
  readOtherFiles: boolean;
}

/** Intake proposes a small task by writing its step. */
export function sizeOf(
  d: Decision,
  brief: Brief,
  step: SmallStep | null,
  { lessons, readOtherFiles }: Written,
): { size: Size; plan: Ref<PlanRecord> | null } {
  if (!step) return { size: fullSize, plan: null };
  // Steps that have passed under an earlier brief were not reviewed against this one.
  const hasEarlierSteps = (d.task.stage?.steps.length ?? 0) > 0;
  if (!fitsSmallTask(brief) || hasEarlierSteps)
    return { size: { name: "full", raisedFor: "scope" }, plan: null };
  // Its step may name files, lines and tests that are not there. The planner sees the right commit.
  if (readOtherFiles) return { size: { name: "full", raisedFor: "replanned" }, plan: null };
  const steps = [smallTaskStep(brief, step)];
  return {
    size: { name: "small" },
    plan: storeBlob(d, { summary: "", steps, risks: [], minScore: 0, existing: [], lessons }),
  };
}
