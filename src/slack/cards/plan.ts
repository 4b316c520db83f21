import { isDeepStrictEqual } from "node:util";
import { Brief } from "../../core/intake/brief.js";
import type { SubjectOf } from "../../core/hold.js";
import { PlanRecord, type StepSpec } from "../../core/plan/plan.js";
import type { HoldContent, Showing } from "./hold-content.js";
import { type Part, rule } from "./layout.js";
import { bold, bullet, code, headed, joined, type Line, line } from "./lines.js";
import { item, markdown, phrase } from "./markdown.js";
import { stepParts } from "./steps.js";
import { capitalised, counted, spendText } from "./text.js";

type Proposal = SubjectOf<"plan">;

const fieldNames: Record<Exclude<keyof StepSpec, "id">, string> = {
  title: "title",
  role: "role",
  action: "action",
  needs: "dependencies",
  inputs: "inputs",
  outputs: "outputs",
  criteria: "criteria",
  checks: "checks",
  serves: "criteria served",
  critical: "critical",
  risky: "risky",
  secondReview: "reviewed twice",
  deliver: "delivered",
};

function changeText(step: StepSpec, field: keyof typeof fieldNames): string {
  if (typeof step[field] !== "boolean") return fieldNames[field];
  return `${step[field] ? "now" : "no longer"} ${fieldNames[field]}`;
}

function changes(before: StepSpec[], after: StepSpec[], kept: Proposal["kept"]): Line[] {
  // A model may give the same step a new id.
  const earlier = after.map(
    ({ id, title }) =>
      before.find((step) => step.id === id) ??
      before.find((step) => step.title === title && !after.some((other) => other.id === step.id)),
  );
  const altered = after.flatMap((step, i) => {
    const was = earlier[i];
    if (!was) return [bullet("Added: ", phrase(step.title))];
    const fields = (Object.keys(fieldNames) as (keyof typeof fieldNames)[])
      .filter((field) => !isDeepStrictEqual(was[field], step[field]))
      .map((field) => changeText(step, field));
    return fields.length > 0 ? [bullet("Changed: ", phrase(step.title), ` (${fields.join(", ")})`)] : [];
  });
  const removed = before.filter((step) => !earlier.includes(step) && !kept.some(({ id }) => id === step.id));
  const places = earlier.flatMap((step) => (step ? [before.indexOf(step)] : []));
  const sameOrder = places.every((place, i) => place >= (places[i - 1] ?? 0));
  const all = [
    ...altered,
    ...removed.map(({ title }) => bullet("Removed: ", phrase(title))),
    ...(sameOrder ? [] : [bullet("The steps are in a new order.")]),
  ];
  return all.length > 0 ? all : [bullet("The steps are the same.")];
}

function briefParts(brief: Brief, repository: string | null): Part[] {
  const route = brief.route.map(
    ({ stage, goal }, i): Line => ({
      ...line(bold(capitalised(stage)), ": ", phrase(goal)),
      kind: "item",
      depth: 0,
      number: i + 1,
    }),
  );
  return [
    headed("Goal", markdown(brief.goal)),
    headed("Acceptance criteria", brief.criteria.flatMap(item)),
    headed("Constraints", brief.constraints.flatMap(item)),
    headed("Assumptions", brief.assumptions.flatMap(item)),
    headed("Out of Tiller's reach", brief.outOfReach.flatMap(item)),
    repository === null ? [] : [line(bold("Repository: "), code(repository))],
    brief.actions.length === 0
      ? []
      : [line(bold("Actions, each approved on its own: "), joined(brief.actions.map(code), ", "))],
    headed("Route", route),
    rule,
  ];
}

function cost({ estimate, grant, stages, stage }: Proposal): Line[] {
  if (!grant) return [line(bold("Estimate: "), `${spendText(estimate)} for this stage`)];
  const share = stages.length > stage + 1 ? `, of which ${spendText(estimate)} for this stage` : "";
  const inUse = grant.estimate.microUsd + grant.estimate.unpricedTokens > 0 ? grant.estimate : grant.budget;
  return [
    line(bold("Estimate: "), `${spendText(grant.estimate)}${share}`),
    line(bold("Budget that Approve grants: "), spendText(grant.budget, inUse)),
  ];
}

function ask({ grant, passesGate, stages, stage }: Proposal, { choices }: Showing): string {
  if (!choices.includes("approve"))
    return "Tiller has stopped replanning after these rejections. Please edit the steps yourself.";
  const what = grant ? "the brief and this plan" : "this plan";
  return `please approve ${what}.${passesGate ? ` Approve also passes the ${passesGate} gate and starts ${stages[stage]}.` : ""}`;
}

export async function planFace(subject: Proposal, showing: Showing): Promise<HoldContent> {
  const { blobs, choices } = showing;
  const { stages, stage, version, grant, kept } = subject;
  const plan = await blobs.read(subject.plan, PlanRecord);
  const previous = subject.previous === null ? null : await blobs.read(subject.previous, PlanRecord);
  const place = stages.length > 1 ? ` · stage ${stage + 1} of ${stages.length}` : "";
  const threshold =
    plan.minScore > 0 ? [line(`The gate needs a score of ${plan.minScore} from every step.`)] : [];
  return {
    title: `${capitalised(stages[stage] ?? "stage")} plan${version > 1 ? `, version ${version}` : ""}${place}`,
    ask: ask(subject, showing),
    parts: [
      previous ? headed("What changed", changes(previous.steps, plan.steps, kept)) : [],
      ...(grant ? briefParts(await blobs.read(grant.brief, Brief), grant.repository) : []),
      [line(bold(`Plan: ${counted(plan.steps.length, "step")}`)), ...markdown(plan.summary), ...threshold],
      headed(
        "Passed already, and kept",
        kept.map(({ title }) => bullet(phrase(title))),
      ),
      ...stepParts(plan.steps, kept),
      headed("Risks", plan.risks.flatMap(item)),
      headed("Lessons used", plan.lessons.flatMap(item)),
      rule,
      cost(subject),
    ],
    ...(choices.includes("approveAll") && {
      smallPrint:
        "“Approve all stages” also approves the later plans. Every other decision still waits for you.",
    }),
  };
}
