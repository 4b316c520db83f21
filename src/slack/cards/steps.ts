import type { Check } from "../../core/evidence/check.js";
import type { StepSpec } from "../../core/plan/plan.js";
import type { Step } from "../../core/step/step.js";
import type { Part } from "./layout.js";
import {
  bold,
  bullet,
  code,
  headed,
  type Inline,
  italic,
  joined,
  type Line,
  line,
  type Span,
} from "./lines.js";
import { item, markdown, phrase } from "./markdown.js";
import { counted } from "./text.js";

/** A message has room for 50 blocks, so past this many the steps share one. */
const maxSeparateSteps = 12;

function bounds({ min, max }: { min: number; max: number | null }): string {
  if (max === null) return `at least ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}

function checkText(check: Check): Inline[] {
  switch (check.kind) {
    case "format":
      return [
        code(check.path),
        ` is valid ${check.format === "markdown" ? "Markdown" : check.format.toUpperCase()}`,
      ];
    case "sections":
      return [code(check.path), ` has the sections ${check.headings.join(", ")}`];
    case "fields":
      return [code(check.path), ` has the fields ${check.fields.join(", ")}`];
    case "syntax":
      return [code(check.path), " has valid syntax"];
    case "length":
      return [code(check.path), ` has ${bounds(check)} ${check.unit}`];
    case "occurrences":
      return [code(check.path), ` has “${check.text}” ${bounds(check)} times`];
    case "command":
      return [code(check.command), " succeeds"];
    case "tests":
      return [code(check.command), " passes its tests"];
  }
}

export function emboldened(spans: Span[]): Span[] {
  return spans.map((span) => ({ ...span, style: { ...span.style, bold: true } }));
}

/** `after` names the steps that it waits for. */
export function stepLines(step: StepSpec, label: string, after: string[]): Line[] {
  const facts = [
    step.role,
    after.length > 0 && `after ${after.join(", ")}`,
    step.outputs.length > 0 && `writes ${step.outputs.join(", ")}`,
    step.secondReview && "two reviewers",
    step.risky && "risky, so it waits for its own approval",
  ];
  return [
    line(bold(label), emboldened(phrase(step.title))),
    line(italic(facts.filter((fact) => fact !== false).join(" · "))),
    ...markdown(step.action),
    ...step.criteria.flatMap(item),
    ...step.checks.map((check) => bullet(italic("Check: "), ...checkText(check))),
  ];
}

/** Numbered steps. `others` are the stage's steps outside this list, which these may wait for. */
export function stepParts(steps: StepSpec[], others: { id: string; title: string }[]): Part[] {
  const names = new Map([
    ...others.map(({ id, title }) => [id, `“${title}”`] as const),
    ...steps.map(({ id }, i) => [id, `step ${i + 1}`] as const),
  ]);
  const details = steps.map((step, i) =>
    stepLines(
      step,
      `${i + 1}. `,
      step.needs.map((id) => names.get(id) ?? id),
    ),
  );
  if (steps.length <= maxSeparateSteps) return details;
  const titles = steps.map(
    ({ title }, i): Line => ({ kind: "item", spans: phrase(title), depth: 0, number: i + 1 }),
  );
  return [headed("Steps", titles), details.flatMap((lines, i) => (i === 0 ? lines : [line(" "), ...lines]))];
}

function progress({ state }: Step): [mark: string, ...facts: (string | false)[]] {
  switch (state.phase) {
    case "waiting":
      return ["○"];
    case "working":
      return [
        "◐",
        "working",
        `round ${state.draft.round}`,
        state.draft.best !== null && `best ${state.draft.best.score}`,
      ];
    case "checking":
    case "screening":
    case "reviewing":
    case "merging":
      return [
        "◐",
        "in review",
        `round ${state.draft.round}`,
        state.draft.best !== null && `best ${state.draft.best.score}`,
      ];
    case "gap":
    case "asking":
      return ["?", "has a question"];
    case "stuck":
    case "setAside":
      return [
        "✕",
        `${state.phase === "stuck" ? "stuck" : "set aside"} after ${counted(state.draft.rounds.length, "round")}`,
      ];
    case "skipped":
      return ["–", "skipped"];
    case "passed": {
      const { how, score } = state.pass;
      const rounds = counted(state.rounds, "round");
      const verdict = {
        reviewed: `passed in ${rounds}`,
        reused: "reused",
        overruled: `overruled after ${rounds}`,
      };
      return [how === "overruled" ? "!" : "✓", verdict[how], score !== null && `score ${score}`];
    }
  }
}

/** What a step's line in a checklist says. `halt` takes the place of work that seems under way. */
export function checklistItem(
  step: Step,
  halt: string | null,
): [mark: string, title: string, detail: string] {
  const [mark, ...facts] = halt && progress(step)[0] === "◐" ? ["–", halt] : progress(step);
  return [mark, step.title, facts.filter((fact) => fact !== false).join(", ")];
}

export function checklist(steps: Step[], haltOf: (step: Step) => string | null = () => null): Line[] {
  return steps.map((step) => {
    const [mark, title, detail] = checklistItem(step, haltOf(step));
    // A line of its own does not wrap on a phone, but would make a long list twice as long.
    const gap = steps.length <= maxSeparateSteps ? "\n\u2003" : " · ";
    return line(`${mark} `, joined([phrase(title), ...(detail ? [italic(detail)] : [])], gap));
  });
}
