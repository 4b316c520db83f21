import type { CheckReport } from "../../../../src/core/evidence/check.js";
import type { SubjectOf } from "../../../../src/core/hold.js";
import type { Answers } from "../../../../src/core/jobs.js";
import type { StepRecord } from "../../../../src/core/step/step.js";
import { type Check, demand, type Sighting } from "./sighting.js";

/** Stricter than a gate: a failure that the base has too is no pass either. */
function allPassed({ files, runs }: CheckReport): boolean {
  return (
    files.every(({ problem }) => problem === null) &&
    runs.every(({ exitCode, tests }) => exitCode === 0 && !tests?.failed.length)
  );
}

function isProof({ report, earlier, changes }: Answers["test"]): boolean {
  const untested = report.runs.length === 0 && changes.some(({ path }) => path.endsWith(".js"));
  return allPassed(report) && allPassed(earlier) && !untested;
}

/** Rule 3: Accept is offered only when everything held on exactly the files delivered, and nothing is left out. */
export function checkResults(): Check {
  let tested: { tree: string | null; proof: boolean } | null = null;
  let accepted: { judged: boolean; overrules: number } | null = null;
  const judgedIn = new Map<number, boolean>();
  const lastFindings = new Map<string, number>();
  const lastDocuments = new Map<string, string[]>();
  let overrules = 0;
  let isIntakesPlan = false;
  let roundFailed = false;
  let smallReview: { tree: string | null } | null = null;

  function checkOffer(
    id: number,
    subject: SubjectOf<"result">,
    choices: string[],
    { answer, after }: Sighting,
  ) {
    const tree = "tree" in subject.delivery ? subject.delivery.tree : null;
    demand(3, tested?.tree === tree, "a result's files were not the ones checked");
    const gates = after.closed.every(({ summary }) => subject.gates.includes(summary));
    demand(3, gates, "a result leaves out the findings of an earlier stage");
    const plain = choices.some((name) => name.startsWith("accept") && name !== "acceptAnyway");
    demand(3, !plain || tested.proof, "Accept was offered for what the checks did not show");
    if (answer?.job !== "assess")
      return demand(
        3,
        smallReview?.tree === tree && !roundFailed,
        "a result was offered that nobody judged against the brief",
      );
    const { criteria, misquoted } = answer.value;
    const toCome = !subject.final || Boolean(after.brief?.actions.length);
    const met = criteria.every(({ number, status }) =>
      status === "met" ? !misquoted.includes(number) : status === "later" && toCome,
    );
    judgedIn.set(id, subject.final || criteria.every(({ status }) => status !== "later"));
    const overruled = subject.overrules.some(({ what }) => what !== "criteria");
    demand(3, !plain || (met && !overruled), "Accept was offered for what was not shown");
    demand(3, plain || subject.notShown.length > 0 || overruled, "Accept anyway came with no list");
  }

  function checkPass(step: string, record: StepRecord, { before, after }: Sighting) {
    const open = record.open.length >= (lastFindings.get(step) ?? 0);
    demand(3, open, "a reviewer's finding was dropped");
    const named = before.stage?.changing && before.set.deliverables.length > 0;
    const missing = (lastDocuments.get(step) ?? []).filter((path) => !after.set.deliverables.includes(path));
    demand(3, !named || missing.length === 0, "a file that a change added is not delivered");
  }

  return (sighting) => {
    const { answer, ended, before, after, click, facts, read } = sighting;
    const step = ended && "step" in ended.job ? ended.job.step : "";
    if (answer?.job === "test") tested = { tree: before.set.tree, proof: isProof(answer.value) };
    if (answer?.job === "smallPlan") [isIntakesPlan, roundFailed, smallReview] = [true, false, null];
    const replanned = after.holds.some(
      ({ id, subject }) =>
        subject.kind === "plan" && id >= before.nextId && subject.plan !== before.stage?.plan,
    );
    if (replanned && answer?.job !== "smallPlan") [isIntakesPlan, smallReview] = [false, null];
    roundFailed ||= facts.some((fact) => fact.type === "roundEnded" && fact.failedAt !== null);
    if (isIntakesPlan && facts.some((fact) => fact.type === "stepPassed" && fact.step === "task"))
      smallReview = { tree: after.set.tree };
    if (answer?.job === "review") lastFindings.set(step, answer.value.issues.length);
    if (answer?.job === "check")
      lastDocuments.set(
        step,
        answer.value.changes.flatMap(({ kind, path }) => (kind === "document" ? path : [])),
      );
    if (click?.choice.name === "overrule" || click?.choice.name === "acceptBest") overrules += 1;
    if (click?.hold.subject.kind === "result" && click.choice.name.startsWith("accept"))
      accepted = { judged: judgedIn.get(click.hold.id) ?? true, overrules };
    for (const { id, subject, choices } of after.holds)
      if (subject.kind === "result" && id >= before.nextId) checkOffer(id, subject, choices, sighting);
    for (const fact of facts)
      if (fact.type === "stepPassed" && fact.how === "reviewed")
        checkPass(fact.step, read(fact.record) as StepRecord, sighting);
    if (
      before.phase.name === "staged" &&
      (after.phase.name === "acting" ||
        facts.some((fact) => fact.type === "taskEnded" && fact.ending === "accepted"))
    ) {
      demand(3, accepted?.judged, "a task was accepted with a criterion never judged");
      demand(
        3,
        accepted.overrules === overrules,
        "a task was accepted with an overrule that no result showed",
      );
    }
  };
}
