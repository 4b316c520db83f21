import type { StepSpec } from "../../../../src/core/plan/plan.js";
import type { StepBook } from "./approvals.js";
import { type Check, demand, isStepWork, type Sighting } from "./sighting.js";

const keyOf = ({ connection, tool, arguments: text }: Record<string, string>) =>
  `${connection} ${tool} ${text}`;

/** Rules 1, 3, 6, 7 and 8, as they concern calls to connections. */
export function checkCalls(steps: StepBook): Check {
  /** One entry for each approval that no attempt has used up. */
  let approved: string[] = [];
  /** The calls that each step has put before a person, but for those that are known to have failed. */
  const settled = new Map<StepSpec, Set<string>>();
  const askedBy = new Map<number, Set<string>>();
  /** What each step that a person has seen in this stage may use. */
  let seenUses: string[][] = [];
  const unseen = new Set<StepSpec>();
  let openInRequest: number | null = null;

  function checkSteps({ click, posts, read, started, before, editRequested }: Sighting) {
    const specsIn = (ref: string) => (read(ref) as { steps: StepSpec[] }).steps;
    const subject = click?.hold.subject;
    if (click?.choice.name.startsWith("approve") && subject?.kind === "plan") {
      const kept = (before.stage?.steps ?? []).map(({ uses }) => uses);
      seenUses = [...kept, ...specsIn(subject.plan).map(({ uses }) => uses)];
    }
    if (click?.choice.name === "approve" && subject?.kind === "risky") {
      const { spec } = steps.get(subject.step)!;
      unseen.delete(spec);
      seenUses.push(spec.uses);
    }
    const isSeen = ({ uses }: StepSpec) =>
      uses.length === 0 || seenUses.some((seen) => uses.every((name) => seen.includes(name)));
    if (editRequested) for (const { spec } of steps.values()) if (!isSeen(spec)) unseen.add(spec);
    for (const post of posts) {
      if (post.kind === "growth") for (const spec of specsIn(post.spec)) if (!isSeen(spec)) unseen.add(spec);
      if (post.kind !== "closedHold" || post.closure.how !== "inAdvance") continue;
      const { subject: plan } = post.hold;
      if (plan.kind !== "plan") continue;
      // With its brief it is a schedule's plan, which the check of schedules holds to the card that showed it.
      if (plan.grant) seenUses = specsIn(plan.plan).map(({ uses }) => uses);
      else for (const spec of specsIn(plan.plan)) if (spec.uses.length > 0) unseen.add(spec);
    }
    const running = started && isStepWork(started.job) && steps.get(started.job.step)?.spec;
    demand(1, !running || !unseen.has(running), "a step ran with connections that no card had named");
  }

  function checkCards({ before, after, click, posts }: Sighting) {
    for (const { id, subject, choices } of after.holds) {
      const isNew = id >= before.nextId;
      if (isNew && subject.kind === "result")
        demand(
          3,
          openInRequest !== after.requests.length || !choices.includes("accept"),
          "an open call is hidden",
        );
      if (subject.kind !== "call") continue;
      demand(7, isNew || !posts.some(({ kind }) => kind === "steered"), "a call's card outlived a change");
      if (!isNew) continue;
      const spec = steps.get(subject.step)?.spec;
      demand(1, spec?.uses.includes(subject.call.connection), "a step reached a connection outside its plan");
      const own = settled.get(spec!) ?? new Set();
      demand(1, !own.has(keyOf(subject.call)), "a step put the same call before a person twice");
      settled.set(spec!, own);
      askedBy.set(subject.held, own);
    }
    if (click?.hold.subject.kind !== "call") return;
    const { call, held } = click.hold.subject;
    askedBy.get(held)!.add(keyOf(call));
    if (click.choice.name === "approve") approved.push(keyOf(call));
    if (click.choice.name === "skip") openInRequest = after.requests.length;
  }

  function checkAttempt({ started, after, event, before, posts }: Sighting) {
    if (started?.job.kind === "call") {
      const { call } = started.job;
      demand(1, approved.includes(keyOf(call)), "a call was made without an approval of its own");
      approved.splice(approved.indexOf(keyOf(call)), 1);
    }
    if (event.type !== "effectFinished" && event.type !== "effectLost") return;
    const job = before.effects.find(({ id }) => id === event.effectId)?.job;
    if (job?.kind !== "call") return;
    const result = event.type === "effectFinished" && event.result;
    const answer = result && result.type === "answered" && result.answer;
    const outcome = answer && answer.job === "call" ? answer.value.outcome : "unknown";
    const told = posts.some((post) => post.kind === "called" && post.outcome === outcome);
    demand(6, told, "a call ended, and its outcome was not reported");
    if (outcome === "failed") askedBy.get(job.held)!.delete(keyOf(job.call));
    if (outcome === "unknown") openInRequest = after.requests.length;
  }

  return (sighting) => {
    if (sighting.changedCourse || sighting.cancelled) approved = [];
    checkSteps(sighting);
    checkAttempt(sighting);
    checkCards(sighting);
  };
}
