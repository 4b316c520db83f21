import type { Check } from "../../core/evidence/check.js";
import type { StepSpec } from "../../core/plan/plan.js";
import type { Step } from "../../core/step/step.js";
import type { Catalog } from "../../text/en/index.js";
import type { Part } from "./layout.js";
import { bold, bullet, headed, italic, joined, type Line, line, type Span } from "./lines.js";
import { item, markdown, phrase } from "./markdown.js";

/** A message has room for 50 blocks, so past this many the steps share one. */
const maxSeparateSteps = 12;

function checkText(check: Check, t: Catalog): Span[] {
  // The entry for a kind takes a check of that kind, which the type checker cannot follow through an index.
  const describe: { [K in Check["kind"]]: (check: Extract<Check, { kind: K }>) => Span[] } = t.steps.checks;
  return describe[check.kind](check as never);
}

export function emboldened(spans: Span[]): Span[] {
  return spans.map((span) => ({ ...span, style: { ...span.style, bold: true } }));
}

/** `after` names the steps that it waits for. */
export function stepLines(step: StepSpec, label: string, after: string[], t: Catalog): Line[] {
  const facts = [
    t.steps.role(step),
    after.length > 0 && t.steps.after({ steps: after }),
    step.outputs.length > 0 && t.steps.writes({ paths: step.outputs }),
    step.secondReview && t.steps.twoReviewers,
    step.risky && t.steps.risky,
  ];
  return [
    line(bold(label), emboldened(phrase(step.title))),
    line(italic(facts.filter((fact) => fact !== false).join(" · "))),
    ...(step.uses.length > 0 ? [line(t.connections.mayUse({ names: step.uses }))] : []),
    ...markdown(step.action),
    ...step.criteria.flatMap(item),
    ...step.checks.map((check) => bullet(t.steps.check({ check: checkText(check, t) }))),
    ...testLines(step.tests, t),
  ];
}

function testLines({ mustPass, changing, fixesBug }: StepSpec["tests"], t: Catalog): Line[] {
  return [
    mustPass.length > 0 && t.steps.mustPass({ names: mustPass }),
    changing.length > 0 && t.steps.changing({ names: changing }),
    fixesBug && t.steps.fixesBug(),
  ].flatMap((spans) => (spans ? [bullet(spans)] : []));
}

/** Numbered steps. `others` are the stage's steps outside this list, which these may wait for. */
export function stepParts(steps: StepSpec[], others: { id: string; title: string }[], t: Catalog): Part[] {
  const names = new Map([
    ...others.map(({ id, title }) => [id, t.steps.byTitle({ title })] as const),
    ...steps.map(({ id }, i) => [id, t.steps.byNumber({ number: i + 1 })] as const),
  ]);
  const details = steps.map((step, i) =>
    stepLines(
      step,
      `${i + 1}. `,
      step.needs.map((id) => names.get(id) ?? id),
      t,
    ),
  );
  if (steps.length <= maxSeparateSteps) return details;
  const titles = steps.map(
    ({ title }, i): Line => ({ kind: "item", spans: phrase(title), depth: 0, number: i + 1 }),
  );
  return [
    headed(t.steps.heading, titles),
    details.flatMap((lines, i) => (i === 0 ? lines : [line(" "), ...lines])),
  ];
}

function progress({ state }: Step, t: Catalog): [mark: string, ...facts: (string | false)[]] {
  switch (state.phase) {
    case "waiting":
      return ["○"];
    case "working":
    case "checking":
    case "screening":
    case "reviewing":
    case "merging":
      return [
        "◐",
        state.phase === "working" ? t.steps.working : t.steps.inReview,
        t.steps.round(state.draft),
        state.draft.best !== null && t.steps.best(state.draft.best),
      ];
    case "gap":
    case "asking":
      return ["?", t.steps.hasQuestion];
    case "stuck":
    case "setAside":
      return ["✕", t.steps[state.phase]({ rounds: state.draft.rounds.length })];
    case "skipped":
      return ["–", t.steps.skipped];
    case "passed": {
      const { how, score } = state.pass;
      return [
        how === "overruled" ? "!" : "✓",
        t.steps.passed[how](state),
        score !== null && t.steps.score({ score }),
      ];
    }
  }
}

/** What a step's line in a checklist says. `halt` takes the place of work that seems under way. */
export function checklistItem(
  step: Step,
  halt: string | null,
  t: Catalog,
): [mark: string, title: string, detail: string] {
  const [mark, ...facts] = halt && progress(step, t)[0] === "◐" ? ["–", halt] : progress(step, t);
  return [mark, step.title, t.steps.facts({ facts: facts.filter((fact) => fact !== false) })];
}

export function checklist(
  steps: Step[],
  t: Catalog,
  haltOf: (step: Step) => string | null = () => null,
): Line[] {
  return steps.map((step) => {
    const [mark, title, detail] = checklistItem(step, haltOf(step), t);
    // A line of its own does not wrap on a phone, but would make a long list twice as long.
    const gap = steps.length <= maxSeparateSteps ? "\n\u2003" : " · ";
    return line(`${mark} `, joined([phrase(title), ...(detail ? [italic(detail)] : [])], gap));
  });
}
