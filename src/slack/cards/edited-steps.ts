import type { SubjectOf } from "../../core/hold.js";
import { ancestors, noStepTests, type PlanRecord, type StepSpec } from "../../core/plan/plan.js";
import { named, type Policy } from "../../core/policy.js";
import type { Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import { type Arrangement, maxInput, type Values } from "./form.js";
import { shortened } from "./text.js";

/** A plan in the editor, with all that has been done to it so far. */
export interface Editing {
  task: Task;
  policy: Policy;
  subject: SubjectOf<"plan">;
  plan: PlanRecord;
  arrangement: Arrangement;
  values: Values;
  /** The catalog for the person who is editing. */
  t: Catalog;
}

export const textFields = { title: 200, action: maxInput, criteria: maxInput };
export type TextField = keyof typeof textFields;

/** A text as its input shows it. */
export function shown(step: StepSpec, name: TextField): string {
  if (name === "action") return step.action.trim();
  return (name === "title" ? [step.title] : step.criteria)
    .map((text) => shortened(text, Infinity))
    .join("\n");
}

export function original({ plan, subject, task }: Editing, key: number): StepSpec {
  const document = task.brief?.result !== "code";
  return (
    plan.steps[key] ?? {
      id: `s${subject.stage + 1}-${subject.version}-${key + 1}`,
      title: "",
      role: document ? "writer" : "coder",
      action: "",
      needs: [],
      inputs: [],
      outputs: [],
      criteria: [],
      checks: [],
      tests: noStepTests,
      serves: [],
      // A person added this step, so if it gets stuck they are asked, and it is not set aside.
      critical: true,
      risky: false,
      secondReview: false,
      uses: [],
      deliver: false,
    }
  );
}

/** A step that depended on a removed step inherits that step's dependencies. */
function inheritedNeeds(
  { plan, subject, arrangement }: Editing,
  needs: string[],
  present: string[],
): string[] {
  const removed = new Map(
    plan.steps.filter((_, key) => !arrangement.order.includes(key)).map((step) => [step.id, step.needs]),
  );
  const all = new Set(needs);
  for (const id of all) for (const earlier of removed.get(id) ?? []) all.add(earlier);
  return [...all].filter((id) => present.includes(id) || subject.kept.some((step) => step.id === id));
}

/** A field that was not shown, or was left as it was shown, keeps its exact value. */
function typedStep(editing: Editing, key: number, present: string[]): StepSpec {
  const { values, policy } = editing;
  const step = original(editing, key);
  const typed = (name: TextField): string | undefined => {
    const text = values.get(`${name}:${key}`)?.trim();
    return text === shown(step, name) ? undefined : text;
  };
  const role = values.get(`role:${key}`);
  const needs = values.get(`needs:${key}`)?.split("\n") ?? step.needs;
  return {
    ...step,
    title: typed("title") ?? step.title,
    action: typed("action") ?? step.action,
    criteria:
      typed("criteria")
        ?.split("\n")
        .map((text) => text.trim())
        .filter(Boolean) ?? step.criteria,
    role: (role && Object.keys(policy.workers).find((name) => name.slice(0, 75) === role)) || step.role,
    needs: inheritedNeeds(editing, needs, present).filter((id) => id !== step.id),
  };
}

function stemOf({ title }: StepSpec): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["document"];
  return Array.from(words.join("-")).slice(0, 40).join("");
}

/** A file name from the step's title. The step's id is added if the name might be taken. */
function outputFor(step: StepSpec, steps: StepSpec[], task: Task): string {
  const stem = stemOf(step);
  const rival = (other: StepSpec): boolean =>
    other !== step && (stemOf(other) === stem || other.outputs.includes(`${stem}.md`));
  const free = task.base === null && task.set.tree === null && !steps.some(rival);
  return free ? `${stem}.md` : `${stem}-${step.id}.md`;
}

/** Gives a step what its role needs and the editor has no field for. */
function withRoleDefaults(
  step: StepSpec,
  steps: StepSpec[],
  { task, policy, plan, subject }: Editing,
): StepSpec {
  const writes = named(policy.workers, step.role)?.writes;
  if (writes === "document" && step.outputs.length === 0) {
    return {
      ...step,
      outputs: [outputFor(step, steps, task)],
      deliver: subject.stage === subject.stages.length - 1,
    };
  }
  if (writes !== "test" || step.checks.some(({ kind }) => kind === "tests")) return step;
  const planned = plan.steps.flatMap(({ checks }) =>
    checks.flatMap((check) => (check.kind === "tests" ? [check.command] : [])),
  );
  const tests = [...new Set([...task.set.tests, ...planned])].map((command) => ({
    kind: "tests" as const,
    command,
  }));
  return { ...step, checks: [...step.checks, ...tests] };
}

/** Drops the inputs and checks whose files no longer come before the step. An added step reads what it waits for. */
function withAvailableFiles(step: StepSpec, steps: StepSpec[], { plan }: Editing): StepSpec {
  const before = ancestors(steps, step.id);
  const available = new Set([
    ...plan.existing,
    ...steps.flatMap(({ id, outputs }) => (before.has(id) ? outputs : [])),
  ]);
  const added = !plan.steps.some(({ id }) => id === step.id);
  const inputs = added
    ? steps.flatMap(({ id, outputs }) => (step.needs.includes(id) ? outputs : []))
    : step.inputs;
  return {
    ...step,
    inputs: inputs.filter((path) => available.has(path)),
    checks: step.checks.filter(
      (check) => !("path" in check) || available.has(check.path) || step.outputs.includes(check.path),
    ),
  };
}

/** The steps as they now stand, in the arrangement's order. */
export function editedSteps(editing: Editing): StepSpec[] {
  const { arrangement } = editing;
  const present = arrangement.order.map((key) => original(editing, key).id);
  const typed = arrangement.order.map((key) => typedStep(editing, key, present));
  const steps = typed.map((step) => withRoleDefaults(step, typed, editing));
  return steps.map((step) => withAvailableFiles(step, steps, editing));
}
