import type { CheckReport } from "../../../../src/core/evidence/check.js";
import type { Answers } from "../../../../src/core/jobs.js";
import type { StepBook } from "./approvals.js";
import { type Check, demand, type Sighting } from "./sighting.js";

function isClean({ files, runs }: CheckReport, testsMayFail: boolean): boolean {
  const runsPass = runs.every(({ kind, exitCode, tests, onBase }) => {
    if (exitCode === null) return false;
    if (tests?.failed.length)
      return testsMayFail || tests.failed.every((name) => onBase?.failed.includes(name));
    if (exitCode !== 0) return kind === "operator" && onBase?.exitCode === exitCode;
    return kind !== "tests" || Boolean(tests?.passed);
  });
  return runsPass && files.every(({ problem }) => problem === null);
}

function approves({ criteria, issues, misquoted }: Answers["review"], wanted: string[]): boolean {
  const met = wanted.every((_, i) => criteria.some((row) => row.number === i + 1 && row.met));
  return met && misquoted.length === 0 && !issues.some(({ severity }) => severity === "high");
}

const noEvidence = { checked: false, screened: false, reviews: 0, excused: false, passed: false };
const shutGate = { tested: false, doubted: false, red: false, overruled: false };

/** Rule 3: nothing passes without its checks and review, and no stage is left without its gate. */
export function checkGates(steps: StepBook): Check {
  const evidence = new Map<string, typeof noEvidence>();
  let gate = { ...shutGate };
  let overrules: { by: string; stage: number }[] = [];
  let acceptedTree: string | null | undefined;
  let changing = false;
  /** Accepted work has been merged with a branch that moved. It has no steps, and needs only its checks again. */
  let merged = false;

  function noteResult({ ended, answer, event, before }: Sighting) {
    if (!ended) return;
    const { job } = ended;
    if (answer?.job === "test")
      Object.assign(gate, { tested: true, red: !isClean(answer.value.report, false) });
    if (answer?.job === "doubt") {
      gate.doubted = true;
      gate.red ||= answer.value.risks.some(({ severity }) => severity === "high");
    }
    if (job.kind === "work") {
      // A result that is reused was screened and reviewed when it was made.
      const reused = event.type === "effectFinished" && event.result.type === "recalled";
      evidence.set(job.step, { ...noEvidence, screened: reused, reviews: reused ? 2 : 0 });
    }
    if (!answer || !("step" in job)) return;
    const [seen, spec] = [evidence.get(job.step), steps.get(job.step)?.spec];
    if (!seen || !spec) return;
    if (answer.job === "check") {
      seen.checked = isClean(answer.value.report, spec.role === "tester");
      // Only a long draft of a full task is screened.
      seen.screened ||=
        answer.value.diffBytes <= 8000 ||
        (before.brief?.size.name === "small" && answer.value.diffBytes <= 20_000);
    }
    if (answer.job === "screen") seen.screened = answer.value.faults.length === 0;
    if (answer.job === "review" && approves(answer.value, spec.criteria)) seen.reviews += 1;
  }

  function noteClick({ click, event, before, editRequested }: Sighting) {
    if (!click || event.type !== "holdSettled") return;
    const { hold, choice } = click;
    const { subject } = hold;
    if (choice.name === "overrule") gate.overruled = true;
    if (choice.name === "overrule" || choice.name === "acceptBest")
      overrules.push({ by: event.by.id, stage: before.closed.length });
    if (choice.name === "sendBack") overrules = overrules.filter(({ stage }) => stage < choice.stage);
    if (choice.name === "acceptBest" && subject.kind === "diagnosis")
      evidence.set(subject.step, { ...noEvidence, excused: true });
    if (editRequested) [changing, merged, gate] = [true, false, { ...shutGate }];
    if (choice.name.startsWith("accept") && subject.kind === "result" && subject.delivery.kind === "result") {
      acceptedTree = subject.delivery.tree;
    }
  }

  function checkPass(id: string) {
    const seen = evidence.get(id);
    const reviews = steps.get(id)?.spec.secondReview ? 2 : 1;
    const earned = seen && (seen.excused || (seen.checked && seen.screened && seen.reviews >= reviews));
    demand(3, earned, "a step passed without its checks and review");
    seen.passed = true;
  }

  function checkGate({ before, after }: Sighting) {
    if (gate.overruled) return;
    if (merged)
      return demand(3, gate.tested && !gate.red, "merged files were offered without passing their checks");
    const ids = [...steps.keys()];
    demand(
      3,
      ids.length > 0 && ids.every((id) => evidence.get(id)?.passed),
      "a gate passed with a step that had not",
    );
    demand(3, !gate.red, "a red gate was passed and nobody overruled it");
    const atTheEnd = before.closed.length === before.route.length - 1;
    const oneStage = before.route.length - (before.brief?.firstStage ?? 0) === 1;
    const spared = ids.length === 1 && (oneStage || !atTheEnd);
    demand(3, gate.doubted || spared || changing, "a gate passed without the sceptic");
    const changed = before.stage?.before.tree !== after.set.tree;
    demand(3, gate.tested || !changed, "a gate passed without a run of the checks on its files");
  }

  return (sighting) => {
    const { facts, posts, before, after } = sighting;
    if (
      posts.some((post) => post.kind === "closedHold" && ["plan", "noPlan"].includes(post.hold.subject.kind))
    ) {
      [changing, merged, gate] = [false, false, { ...shutGate }];
    }
    if (before.phase.name === "acting" && after.phase.name === "locating" && after.phase.next === "recheck")
      [merged, gate] = [true, { ...shutGate }];
    // Feedback that calls for no change has no steps either, and its files need their checks all the same.
    const goesOn =
      sighting.click?.hold.subject.kind === "noPlan" && sighting.click.choice.name === "continue";
    if (goesOn && before.git.answering.length > 0 && before.stage?.steps.length === 0) merged = true;
    noteResult(sighting);
    noteClick(sighting);
    for (const fact of facts) if (fact.type === "stepPassed") checkPass(fact.step);
    if (after.closed.length > before.closed.length) checkGate(sighting);
    for (const { id, subject } of after.holds) {
      if (subject.kind !== "result" || id < before.nextId) continue;
      checkGate(sighting);
      const listed = subject.overrules.filter(({ what }) => what !== "criteria").map(({ by }) => by);
      demand(
        3,
        listed.join() === overrules.map(({ by }) => by).join(),
        "a result does not say who overruled what",
      );
    }
    if (
      (after.phase.name === "acting" && after.brief?.purpose !== "review") ||
      facts.some((fact) => fact.type === "taskEnded" && fact.ending === "accepted")
    ) {
      demand(3, acceptedTree === after.set.tree, "a result counts as accepted, and nobody accepted it");
    }
  };
}
