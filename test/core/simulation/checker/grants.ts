import type { StepSpec } from "../../../../src/core/plan/plan.js";
import { type Check, demand, isStepWork, type Sighting } from "./sighting.js";

const writesCode = ({ role }: StepSpec) => role === "coder" || role === "tester";

/** Rule 1: added steps, plans approved in advance and changed files stay within what a person granted. */
export function checkGrants(): Check {
  const specs = new Map<string, StepSpec>();
  const needOwnApproval = new Set<string>();
  const strayed = new Set<string>();
  let mayChangeCode = false;
  let declined = false;

  function noteClick({ click, read, before, filed, editRequested }: Sighting) {
    if (!click) return;
    const [{ subject }, { name }] = [click.hold, click.choice];
    if (subject.kind === "risky" && name === "skip") declined = true;
    if (subject.kind === "risky" && name === "approve") {
      needOwnApproval.delete(subject.step);
      mayChangeCode ||= writesCode(specs.get(subject.step)!);
    }
    if (subject.kind === "diagnosis" && name === "acceptBest") strayed.delete(subject.step);
    if (subject.kind === "plan" && name.startsWith("approve")) grant(read(subject.plan), before);
    if (editRequested)
      grant(
        filed.find((blob) => "steps" in Object(blob)),
        before,
      );
  }

  function grant(plan: unknown, task: Sighting["before"]) {
    const { steps } = plan as { steps: StepSpec[] };
    for (const spec of steps) specs.set(spec.id, spec);
    const kept = (task.stage?.steps ?? []).map(({ id }) => specs.get(id)!);
    mayChangeCode = [...kept, ...steps].some(writesCode);
  }

  return (sighting) => {
    const { posts, read, before, started, answer, ended, facts } = sighting;
    noteClick(sighting);
    for (const post of posts) {
      for (const spec of post.kind === "growth" ? (read(post.spec) as { steps: StepSpec[] }).steps : []) {
        specs.set(spec.id, spec);
        if (declined || (writesCode(spec) && !mayChangeCode)) needOwnApproval.add(spec.id);
      }
      if (post.kind !== "closedHold" || post.closure.how !== "inAdvance") continue;
      if (post.hold.subject.kind === "feedback") continue;
      const plan = post.hold.subject.kind === "plan" && read(post.hold.subject.plan);
      const code = (plan as { steps: StepSpec[] }).steps.some(writesCode);
      const isScheduled = post.hold.subject.kind === "plan" && post.hold.subject.grant !== null;
      demand(1, !declined, "a plan ran unseen after a person had declined a step");
      demand(
        1,
        !code || isScheduled || before.brief?.result === "code",
        "code was approved in advance for a document",
      );
      grant(plan, before);
    }
    if (started && isStepWork(started.job))
      demand(1, !needOwnApproval.has(started.job.step), "an added step ran outside the grant");
    if (answer?.job === "check" && ended && "step" in ended.job) {
      const { changes, approvedPaths } = answer.value;
      const code = changes.some(
        ({ kind, path }) => kind === "code" && path.endsWith(".js") && !approvedPaths.includes(path),
      );
      if (code && !writesCode(specs.get(ended.job.step)!)) strayed.add(ended.job.step);
      else strayed.delete(ended.job.step);
    }
    for (const fact of facts) {
      if (fact.type === "stepPassed")
        demand(1, !strayed.has(fact.step), "a step that was approved for documents changed code");
    }
  };
}
