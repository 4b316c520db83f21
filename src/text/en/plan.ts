import { bold, code, type Inline, joined, rich, type Span } from "../rich.js";
import { capitalised, counted } from "./grammar.js";

const switched =
  (quality: string) =>
  (on: boolean): string =>
    `${on ? "now" : "no longer"} ${quality}`;

/** The card that proposes a brief and a plan. */
export const plan = {
  title: ({
    stage,
    version,
    place,
    stages,
  }: {
    stage: string;
    version: number;
    place: number;
    stages: number;
  }): string =>
    `${capitalised(stage)} plan${version > 1 ? `, version ${version}` : ""}${stages > 1 ? ` · stage ${place} of ${stages}` : ""}`,
  ask: ({
    withBrief,
    passesGate,
    stage,
  }: {
    withBrief: boolean;
    passesGate: string | null;
    stage: string;
  }): string =>
    `please approve ${withBrief ? "the brief and this plan" : "this plan"}.${passesGate ? ` Approve also passes the ${passesGate} gate and starts ${stage}.` : ""}`,
  askToEdit: "Tiller has stopped replanning after these rejections. Please edit the steps yourself.",
  approveAllNote:
    "“Approve all stages” also approves the later plans. Every other decision still waits for you.",

  // The brief
  goal: "Goal",
  criteria: "Acceptance criteria",
  constraints: "Constraints",
  assumptions: "Assumptions",
  outOfReach: "Out of Tiller's reach",
  repository: ({ repository }: { repository: string }): Span[] =>
    rich`${bold("Repository: ")}${code(repository)}`,
  actions: ({ actions }: { actions: string[] }): Span[] =>
    rich`${bold("Actions, each approved on its own: ")}${joined(actions.map(code), ", ")}`,
  route: "Route",
  stageGoal: ({ stage, goal }: { stage: string; goal: Inline }): Span[] =>
    rich`${bold(capitalised(stage))}: ${goal}`,

  // The plan
  heading: ({ steps }: { steps: number }): string => `Plan: ${counted(steps, "step")}`,
  minScore: ({ minScore }: { minScore: number }): string =>
    `The gate needs a score of ${minScore} from every step.`,
  kept: "Passed already, and kept",
  risks: "Risks",
  lessons: "Lessons used",
  stageEstimate: ({ stage }: { stage: string }): Span[] => rich`${bold("Estimate: ")}${stage} for this stage`,
  taskEstimate: ({ task, stage }: { task: string; stage: string | null }): Span[] =>
    rich`${bold("Estimate: ")}${task}${stage === null ? "" : `, of which ${stage} for this stage`}`,
  budget: ({ budget }: { budget: string }): Span[] => rich`${bold("Budget that Approve grants: ")}${budget}`,

  // How it differs from the version before
  changes: "What changed",
  added: ({ step }: { step: Inline }): Span[] => rich`Added: ${step}`,
  removed: ({ step }: { step: Inline }): Span[] => rich`Removed: ${step}`,
  changed: ({ step, fields }: { step: Inline; fields: string[] }): Span[] =>
    rich`Changed: ${step} (${fields.join(", ")})`,
  reordered: "The steps are in a new order.",
  unchanged: "The steps are the same.",
  fields: {
    title: "title",
    role: "role",
    action: "action",
    needs: "dependencies",
    inputs: "inputs",
    outputs: "outputs",
    criteria: "criteria",
    checks: "checks",
    tests: "expected tests",
    uses: "what it may reach",
    serves: "criteria served",
    critical: switched("critical"),
    risky: switched("risky"),
    secondReview: switched("reviewed twice"),
    deliver: switched("delivered"),
  },
};
