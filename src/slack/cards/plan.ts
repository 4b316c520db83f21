import { isDeepStrictEqual } from "node:util";
import { asItWasAt } from "../../core/branches/start.js";
import type { SubjectOf } from "../../core/hold.js";
import { Brief } from "../../core/intake/brief.js";
import { PlanRecord, type StepSpec } from "../../core/plan/plan.js";
import type { Catalog } from "../../text/en/index.js";
import { outOfReachLines } from "./connections.js";
import { workingOn } from "./github.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import { type Part, rule } from "./layout.js";
import { bold, bullet, headed, type Line, line } from "./lines.js";
import { item, markdown, phrase } from "./markdown.js";
import { scheduleLines } from "./schedule.js";
import { sizeLine } from "./size.js";
import { queryWarnings } from "./sources.js";
import { stepParts } from "./steps.js";

type Proposal = SubjectOf<"plan">;

type Field = Exclude<keyof StepSpec, "id">;

function changedFields(before: StepSpec, after: StepSpec, t: Catalog): string[] {
  const names: Record<Field, string | ((on: boolean) => string)> = t.plan.fields;
  return (Object.keys(names) as Field[])
    .filter((field) => !isDeepStrictEqual(before[field], after[field]))
    .map((field) => {
      const name = names[field];
      return typeof name === "string" ? name : name(after[field] === true);
    });
}

function changes(before: StepSpec[], after: StepSpec[], kept: Proposal["kept"], t: Catalog): Line[] {
  // A model may give the same step a new id.
  const earlier = after.map(
    ({ id, title }) =>
      before.find((step) => step.id === id) ??
      before.find((step) => step.title === title && !after.some((other) => other.id === step.id)),
  );
  const altered = after.flatMap((step, i) => {
    const was = earlier[i];
    if (!was) return [bullet(t.plan.added({ step: phrase(step.title) }))];
    const fields = changedFields(was, step, t);
    return fields.length > 0 ? [bullet(t.plan.changed({ step: phrase(step.title), fields }))] : [];
  });
  const removed = before.filter((step) => !earlier.includes(step) && !kept.some(({ id }) => id === step.id));
  const places = earlier.flatMap((step) => (step ? [before.indexOf(step)] : []));
  const sameOrder = places.every((place, i) => place >= (places[i - 1] ?? 0));
  const all = [
    ...altered,
    ...removed.map(({ title }) => bullet(t.plan.removed({ step: phrase(title) }))),
    ...(sameOrder ? [] : [bullet(t.plan.reordered)]),
  ];
  return all.length > 0 ? all : [bullet(t.plan.unchanged)];
}

function briefParts(brief: Brief, repository: string | null, small: boolean, source: HoldSource): Part[] {
  const { t } = source;
  const route = brief.route.map(
    ({ stage, goal }, i): Line => ({
      ...line(t.plan.stageGoal({ stage, goal: phrase(goal) })),
      kind: "item",
      depth: 0,
      number: i + 1,
    }),
  );
  return [
    headed(t.plan.goal, markdown(brief.goal)),
    headed(t.plan.criteria, brief.criteria.flatMap(item)),
    headed(t.plan.constraints, brief.constraints.flatMap(item)),
    headed(t.plan.assumptions, brief.assumptions.flatMap(item)),
    brief.formats.length === 0 ? [] : [line(t.rendering.formats(brief))],
    headed(t.plan.outOfReach, outOfReachLines(brief.outOfReach, source)),
    repository === null ? [] : [line(t.plan.repository({ repository }))],
    brief.actions.length === 0 ? [] : [line(t.plan.actions({ actions: brief.actions }))],
    small ? [] : headed(t.plan.route, route),
    rule,
  ];
}

function cost({ estimate, grant, stages, stage, schedule }: Proposal, { task, t }: HoldSource): Line[] {
  const { spend } = t.amounts;
  if (!grant) return [line(t.plan.stageEstimate({ stage: spend(estimate) }))];
  const share = stages.length > stage + 1 ? spend(estimate) : null;
  const inUse = grant.estimate.microUsd + grant.estimate.unpricedTokens > 0 ? grant.estimate : grant.budget;
  if (schedule || task.run?.brief === grant.brief)
    return [
      line(t.schedules.estimate({ estimate: spend(grant.estimate) })),
      line(t.schedules.cap({ cap: spend(grant.budget, inUse) })),
    ];
  return [
    line(t.plan.taskEstimate({ task: spend(grant.estimate), stage: share })),
    line(t.plan.budget({ budget: spend(grant.budget, inUse) })),
  ];
}

export async function planContent(subject: Proposal, source: HoldSource): Promise<HoldContent> {
  const { blobs, choices, t } = source;
  const { stages, stage, version, grant, kept, passesGate } = subject;
  const plan = await blobs.read(subject.plan, PlanRecord);
  const previous = subject.previous === null ? null : await blobs.read(subject.previous, PlanRecord);
  const name = stages[stage] ?? "";
  const small = subject.size.name === "small";
  const threshold = plan.minScore > 0 ? [line(t.plan.minScore(plan))] : [];
  return {
    title: small
      ? t.size.smallPlanTitle({ version })
      : t.plan.title({ stage: name, version, place: stage + 1, stages: stages.length }),
    ask: choices.includes("approve")
      ? t.plan.ask({ withBrief: grant !== null, passesGate, stage: name })
      : t.plan.askToEdit,
    parts: [
      scheduleLines(subject, t),
      previous ? headed(t.plan.changes, changes(previous.steps, plan.steps, kept, t)) : [],
      workingOn(asItWasAt(source.task, source.holdId), t),
      ...(grant ? briefParts(await blobs.read(grant.brief, Brief), grant.repository, small, source) : []),
      [line(bold(t.plan.heading({ steps: plan.steps.length }))), ...markdown(plan.summary), ...threshold],
      headed(
        t.plan.kept,
        kept.map(({ title }) => bullet(phrase(title))),
      ),
      // A small task's step has the brief's criteria, which are shown above.
      ...stepParts(small ? plan.steps.map((step) => ({ ...step, criteria: [] })) : plan.steps, kept, t),
      queryWarnings(plan.steps, source, t),
      headed(t.plan.risks, plan.risks.flatMap(item)),
      headed(t.plan.lessons, plan.lessons.flatMap(item)),
      rule,
      [...cost(subject, source), ...(grant ? [sizeLine(subject.size, t)] : [])],
    ],
    ...(choices.includes("approveAll") && {
      smallPrint: t.plan.approveAllNote,
    }),
    ...(subject.schedule && { title: t.schedules.title({ version }), smallPrint: t.schedules.smallPrint }),
    ...(subject.schedule && choices.includes("approve") && { ask: t.schedules.ask }),
  };
}
