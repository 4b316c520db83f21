import { say, sentence, type Text } from "../../text/sentence.js";
import { commentsNotShown } from "../branches/answering.js";
import { ciVerdict } from "../branches/ci.js";
import type { CheckReport } from "../evidence/check.js";
import { failedChecks } from "../evidence/verdict.js";
import type { Choice } from "../hold.js";
import type { Answers } from "../jobs.js";
import { clip, clipText, type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { isHalted } from "../kernel/scheduling.js";
import { minus } from "../kernel/spend.js";
import { openHold } from "../kernel/waiting.js";
import { logDecision } from "../plan/decision-log.js";
import { replan } from "../plan/replan.js";
import { isSmall, needsSceptic } from "../plan/rigour.js";
import type { Stage, StageSummary } from "../plan/stage.js";
import { allReservations, brokenEarlierChecks } from "../step/checked-files.js";
import { isCode } from "../step/file-kinds.js";
import { type Finding, type Problem, worstFirst } from "../step/review.js";
import { isOver } from "../step/step.js";
import { openStage, stageName } from "../task.js";
import { advanceRecheck, conflictsWithChanges } from "../thread/recheck.js";
import { leaveStage, needsAcceptance, overrule } from "./close-stage.js";

const maxNotShown = 40;

export function advanceGate(d: Decision): void {
  const { task } = d;
  const stage = openStage(task);
  if (!stage.steps.every(isOver) || stage.bugs.length > 0 || isHalted(task)) return;
  if (!advanceRecheck(d)) return;
  // Steps were checked on their own copies. What counts is a run on the tree that they were merged into.
  if (task.set.tree !== stage.before.tree || needsAcceptance(task)) {
    stage.phase = { name: "testing" };
    return;
  }
  stage.notShown = [];
  doubt(d, null, []);
}

function located({ location, problem }: Problem): Text {
  return sentence("rules.failedAt", { location: clip(location, 300), problem: clipText(problem, 300) });
}

export function tested(d: Decision, checked: Answers["test"]): void {
  const { report, changes } = checked;
  const ci = ciVerdict(d.task, [...report.runs, ...checked.earlier.runs]);
  const failures = [...failedChecks(report, { byTester: false }).map(located), ...ci.failures];
  const untested = changes.some(isCode) && report.runs.length === 0;
  // A failure reaches a result only over an overruled gate.
  openStage(d.task).notShown = [
    ...failures,
    ...ci.notShown,
    ...commentsNotShown(d.task, changes),
    ...allReservations(checked),
    ...brokenEarlierChecks(checked).map((problem) =>
      sentence("rules.earlierCheckFails", { failure: located(problem) }),
    ),
    ...(untested ? [sentence("rules.untested")] : []),
  ].slice(0, maxNotShown);
  doubt(d, storeBlob(d, report), failures);
}

function stepFailures({ steps, minScore, changing }: Stage): Text[] {
  // After a requested change, the rest of the stage has been through this gate already.
  const first = changing ? steps.findLastIndex(({ origin }) => origin === "change") : 0;
  return steps.slice(first).flatMap(({ title, state }) => {
    if (state.phase !== "passed")
      return [sentence(state.phase === "skipped" ? "rules.stepSkipped" : "rules.stepSetAside", { title })];
    const { how, score } = state.pass;
    const low = how !== "overruled" && score !== null && score < minScore;
    return low ? [sentence("rules.scoredLow", { title, score, minScore })] : [];
  });
}

function doubt(d: Decision, report: Ref<CheckReport> | null, testFailures: Text[]): void {
  const { task } = d;
  const stage = openStage(task);
  stage.phase = {
    name: "doubting",
    report,
    failures: [...stepFailures(stage), ...conflictsWithChanges(task), ...testFailures],
  };
  if (!needsSceptic(task)) doubted(d, []);
}

/** Only a risk of high severity turns the gate red, so a sceptic that always finds a small one cannot block a task. */
export function doubted(d: Decision, found: Finding[]): void {
  const { task } = d;
  const stage = openStage(task);
  if (stage.phase.name !== "doubting") throw new Error("This stage is not at its gate.");
  const { report } = stage.phase;
  const risks = worstFirst([...found, ...stage.lesserConflicts]);
  const serious = found.filter(({ severity }) => severity === "high").map(({ problem }) => problem);
  const failures = [...stage.phase.failures, ...serious];
  const files = { from: stage.before.tree, to: task.set.tree };
  const summary = storeBlob(d, {
    name: sure(stageName(task), "a stage"),
    steps: stage.steps,
    failures,
    notShown: stage.notShown.filter((text) => !failures.some((failure) => say(failure) === say(text))),
    risks,
    report,
    cost: minus(task.spent, stage.spentBefore),
    log: storeBlob(d, stage.log),
    ...files,
  } satisfies StageSummary);
  const stages = task.route.slice(0, task.closed.length + 1).map(({ name }) => name);
  const delivery = { kind: "stage", ...files } as const;

  if (failures.length > 0) {
    stage.redGate = summary;
    stage.phase = { name: "red", summary, report };
    logDecision(d, `The gate was red: ${failures.map((failure) => say(failure)).join(" ")}`);
    openHold(d, { kind: "redGate", stages, summary, delivery }, ["replan", "overrule", "sendBack", "cancel"]);
    return;
  }
  stage.redGate = null;
  // If the result's card comes next, it carries the files, so the gate's card does not.
  const subject = {
    kind: "greenGate",
    stages,
    summary,
    delivery: needsAcceptance(task) ? null : delivery,
  } as const;
  // A small task's result carries the review summary itself.
  if (!stage.changing && !isSmall(task)) openHold(d, subject, ["sendBack"]);
  passGate(d, summary, report);
}

function passGate(d: Decision, summary: Ref<StageSummary>, report: Ref<CheckReport> | null): void {
  if (needsAcceptance(d.task)) openStage(d.task).phase = { name: "assessing", summary, report };
  else leaveStage(d, summary);
}

export function redGateChosen(d: Decision, choice: Choice, by: string): void {
  const { task } = d;
  const { phase } = openStage(task);
  if (choice.name !== "overrule" || phase.name !== "red") return replan(d, "redGate");
  const subject = sure(stageName(task), "a stage");
  overrule(d, { by, what: "gate", subject, reason: storeBlob(d, choice.reason) });
  passGate(d, phase.summary, phase.report);
}
