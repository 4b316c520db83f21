import { z } from "zod";
import { Check } from "../evidence/check.js";
import { named, type Policy } from "../policy.js";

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

/** A plan as it is filed. */
export const PlanRecord = Plan.extend({
  /** The paths that it names which were there when it was made. */
  existing: z.array(z.string()),
  /** The lessons that the navigator was given. */
  lessons: z.array(z.string()),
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
export function planProblems(steps: StepSpec[], setting: PlanContext): string[] {
  const { stepsPerStage } = setting.policy.limits;
  if (steps.length === 0) return ["The plan has no steps."];
  if (steps.length > stepsPerStage) return [`A plan has at most ${stepsPerStage} steps.`];
  return steps.flatMap((step) =>
    [
      ...orderProblems(step, steps, setting),
      ...contentProblems(step, setting.policy),
      ...fileProblems(step, steps, setting),
    ]
      .filter((problem) => problem !== false)
      .map((problem) => `Step "${step.id}" ${problem}.`),
  );
}

type Problems = (string | false)[];

function orderProblems(step: StepSpec, steps: StepSpec[], { kept }: PlanContext): Problems {
  const ids = [...kept, ...steps.map(({ id }) => id)];
  return [
    !/^[a-z0-9][a-z0-9-]{0,39}$/.test(step.id) &&
      "needs an id of up to 40 lower-case letters, digits or hyphens",
    ids.indexOf(step.id) !== ids.lastIndexOf(step.id) && "has an id that another step has",
    ...step.needs.map((id) => !ids.includes(id) && `depends on "${id}", which is not a step of this stage`),
    ancestors(steps, step.id).has(step.id) && "depends on itself through a cycle",
  ];
}

function contentProblems(step: StepSpec, policy: Policy): Problems {
  const writes = named(policy.workers, step.role)?.writes;
  const roles = Object.keys(policy.workers).join(", ");
  return [
    !writes && `has the unknown role "${step.role}"; the roles are ${roles}`,
    (step.title.trim() === "" || step.action.trim() === "") && "needs a title and an action",
    (step.criteria.length === 0 || step.criteria.some((text) => text.trim() === "")) &&
      "needs at least one criterion, and none may be blank",
    writes === "document" && step.outputs.length === 0 && "must name the file that it writes in its outputs",
    writes === "test" && !step.checks.some(({ kind }) => kind === "tests") && "needs a tests check",
    ...step.checks.map((check) => checkProblem(check, policy)),
  ];
}

function checkProblem(check: Check, { parsable }: Policy): string | false {
  if ("command" in check) return check.command.trim() === "" && `has a ${check.kind} check with no command`;
  if ("max" in check)
    return (check.max ?? Infinity) < check.min && `has a ${check.kind} check with max below min`;
  return (
    check.kind === "syntax" &&
    !parsable.some((extension) => check.path.endsWith(extension)) &&
    `has a syntax check on ${check.path}, which works only for ${parsable.join(" ")}; use a command`
  );
}

function fileProblems(step: StepSpec, steps: StepSpec[], { existing }: PlanContext): Problems {
  const before = ancestors(steps, step.id);
  const available = [...existing, ...steps.flatMap(({ id, outputs }) => (before.has(id) ? outputs : []))];
  const checked = step.checks.flatMap((check) => ("path" in check ? [check.path] : []));
  return [
    ...step.outputs.map((path) => !writable(path) && `cannot write "${path}"; use a plain relative path`),
    ...step.inputs.map(
      (path) =>
        !available.includes(path) &&
        `has the input "${path}", which neither exists nor is an output of a step that it depends on`,
    ),
    ...checked.map(
      (path) =>
        !available.includes(path) &&
        !step.outputs.includes(path) &&
        `checks "${path}", which is not among its outputs`,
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
