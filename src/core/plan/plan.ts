import { z } from "zod";
import { sentence, Text } from "../../text/sentence.js";
import { Check } from "../evidence/check.js";
import { named, type Policy } from "../policy.js";
import { isOfficeFile } from "../step/file-kinds.js";
import { Question } from "../thread/question.js";

/** What a step is to do to the tests, which code then holds it to. */
const StepTests = z.object({
  /** Tests that must pass once it is done. */
  mustPass: z.array(z.string()),
  /** Existing tests that it is to change or remove. */
  changing: z.array(z.string()),
  /** Some test must fail on the code as it was before this step, and pass after it. */
  fixesBug: z.boolean(),
});

export const noStepTests: z.infer<typeof StepTests> = { mustPass: [], changing: [], fixesBug: false };

export const StepSpec = z.object({
  id: z.string(),
  title: z.string(),
  role: z.string(),
  action: z.string(),
  /** Ids of the steps that must pass first. */
  needs: z.array(z.string()),
  /** Paths of the files that the worker is given in full. */
  inputs: z.array(z.string()),
  /** Paths of the files that the step must leave. */
  outputs: z.array(z.string()),
  criteria: z.array(z.string()),
  checks: z.array(Check),
  // Vendors' strict schemas require every field, so they are not shown that this one has a default.
  tests: StepTests.default(noStepTests).meta({ default: undefined }),
  /** What it may reach outside the workspace: "web", and connections by name. */
  uses: z.array(z.string()).default([]).meta({ default: undefined }),
  /** Numbers of the brief's acceptance criteria, from 1. */
  serves: z.array(z.number()),
  critical: z.boolean(),
  risky: z.boolean(),
  secondReview: z.boolean(),
  /** Its outputs are part of the result, and not only material for later steps. */
  deliver: z.boolean(),
});
export type StepSpec = z.infer<typeof StepSpec>;

export const Plan = z.object({
  summary: z.string(),
  steps: z.array(StepSpec),
  risks: z.array(z.string()),
  /** The gate is red if a step passes with a lower score. */
  minScore: z.number(),
});
export type Plan = z.infer<typeof Plan>;

const Obstacle = z.enum(["questions", "alreadyDone", "impossible"]);

/** What the planner writes. With any outcome but a plan it has no steps, and its summary is the reason. */
export const Planning = z.object({
  outcome: z.enum(["plan", ...Obstacle.options]).default("plan"),
  ...Plan.shape,
  questions: z.array(Question).default([]),
});

export const NoPlan = z.object({ outcome: Obstacle, reason: z.string(), questions: z.array(Question) });
export type NoPlan = z.infer<typeof NoPlan>;

/** A plan as it is stored. */
export const PlanRecord = Plan.extend({
  /** The paths that it names which were there when it was made. */
  existing: z.array(z.string()),
  /** The lessons that the navigator was given. */
  lessons: z.array(z.string()),
  /** How much of their inputs the steps are likely to read, if that was measured. */
  inputTokens: z.number().optional(),
});
export type PlanRecord = z.infer<typeof PlanRecord>;

/** What new steps are validated against. */
export interface PlanContext {
  policy: Policy;
  /** Steps that the stage already has, which new ones may depend on. */
  kept: string[];
  existing: string[];
}

/** Every step that `id` waits for, directly or not. It holds `id` itself only in a cycle. */
export function ancestors(steps: { id: string; needs: string[] }[], id: string): Set<string> {
  const needs = new Map(steps.map((step) => [step.id, step.needs]));
  const found = new Set(needs.get(id));
  for (const ancestor of found) for (const next of needs.get(ancestor) ?? []) found.add(next);
  return found;
}

/** Sentences that a model or a person can act on; none for valid steps. */
export function planProblems(steps: StepSpec[], setting: PlanContext): Text[] {
  const { stepsPerStage } = setting.policy.limits;
  if (steps.length === 0) return [sentence("rules.noSteps")];
  if (steps.length > stepsPerStage) return [sentence("rules.tooManySteps", { stepsPerStage })];
  return steps.flatMap((step) =>
    [
      ...orderProblems(step, steps, setting),
      ...contentProblems(step, setting.policy),
      ...fileProblems(step, steps, setting),
    ]
      .filter((problem) => problem !== false)
      .map((problem) => sentence("rules.stepProblem", { id: step.id, problem })),
  );
}

type Problems = (Text | false)[];

function orderProblems(step: StepSpec, steps: StepSpec[], { kept }: PlanContext): Problems {
  const ids = [...kept, ...steps.map(({ id }) => id)];
  return [
    !/^[a-z0-9][a-z0-9-]{0,39}$/.test(step.id) && sentence("rules.badId"),
    ids.indexOf(step.id) !== ids.lastIndexOf(step.id) && sentence("rules.repeatedId"),
    ...step.needs.map((id) => !ids.includes(id) && sentence("rules.unknownNeed", { id })),
    ancestors(steps, step.id).has(step.id) && sentence("rules.cycle"),
  ];
}

function contentProblems(step: StepSpec, policy: Policy): Problems {
  const writes = named(policy.workers, step.role)?.writes;
  const roles = Object.keys(policy.workers).join(", ");
  return [
    !writes && sentence("rules.unknownRole", { role: step.role, roles }),
    (step.title.trim() === "" || step.action.trim() === "") && sentence("rules.noAction"),
    (step.criteria.length === 0 || step.criteria.some((text) => text.trim() === "")) &&
      sentence("rules.noStepCriteria"),
    writes === "document" && step.outputs.length === 0 && sentence("rules.noOutputs"),
    ...step.outputs.map(
      (path) => writes === "document" && isOfficeFile(path) && sentence("rendering.writeTheSource", { path }),
    ),
    writes === "test" && !step.checks.some(({ kind }) => kind === "tests") && sentence("rules.noTestsCheck"),
    ...step.checks.map((check) => checkProblem(check, policy)),
  ];
}

function checkProblem(check: Check, { parsable }: Policy): Text | false {
  if ("command" in check)
    return check.command.trim() === "" && sentence("rules.noCommand", { kind: check.kind });
  if ("max" in check)
    return (check.max ?? Infinity) < check.min && sentence("rules.maxBelowMin", { kind: check.kind });
  return (
    check.kind === "syntax" &&
    !parsable.some((extension) => check.path.endsWith(extension)) &&
    sentence("rules.unparsable", { path: check.path, parsable })
  );
}

function fileProblems(step: StepSpec, steps: StepSpec[], { existing }: PlanContext): Problems {
  const before = ancestors(steps, step.id);
  const available = [...existing, ...steps.flatMap(({ id, outputs }) => (before.has(id) ? outputs : []))];
  const checked = step.checks.flatMap((check) => ("path" in check ? [check.path] : []));
  return [
    ...step.outputs.map((path) => !writable(path) && sentence("rules.unwritable", { path })),
    ...step.inputs.map((path) => !available.includes(path) && sentence("rules.missingInput", { path })),
    ...checked.map(
      (path) =>
        !available.includes(path) &&
        !step.outputs.includes(path) &&
        sentence("rules.checksOtherFile", { path }),
    ),
  ];
}

function writable(path: string): boolean {
  const parts = path.split("/");
  return parts[0] !== "_thread" && parts.every((part) => !["", ".", "..", ".git"].includes(part));
}

/** Every path that steps expect to read, for finding out which of them exist. */
export function pathsNamed(steps: StepSpec[]): string[] {
  const checked = steps.flatMap(({ checks }) =>
    checks.flatMap((check) => ("path" in check ? check.path : [])),
  );
  return [...new Set([...steps.flatMap(({ inputs }) => inputs), ...checked])];
}

/** A plan, or steps that were added to one. */
export interface StepSpecs {
  steps: StepSpec[];
}

/** What intake adds to a brief to make it a small task. Code writes the rest of the step. */
export const SmallStep = StepSpec.pick({
  role: true,
  action: true,
  inputs: true,
  outputs: true,
  checks: true,
  tests: true,
  uses: true,
});
export type SmallStep = z.infer<typeof SmallStep>;
