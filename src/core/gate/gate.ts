import { needsAcceptance } from "../deliver/acceptance.js";
import { beginActions } from "../deliver/actions.js";
import type { CheckReport } from "../evidence/check.js";
import {
  clip,
  constrain,
  type Decision,
  storeBlob,
  openStage,
  type Refusal,
  sure,
} from "../kernel/decision.js";
import { logDecision } from "../plan/decision-log.js";
import { isHalted, outdateWork } from "../kernel/scheduling.js";
import { failedChecks } from "../evidence/verdict.js";
import type { Choice, Subject } from "../hold.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import { enterStage, replan } from "../plan/approval.js";
import { named } from "../policy.js";
import type { Ref } from "../kernel/ref.js";
import { type Finding, worstFirst } from "../step/review.js";
import { minus } from "../kernel/spend.js";
import type { Stage, StageSummary } from "../plan/stage.js";
import { isOver } from "../step/step.js";
import { stageName } from "../task.js";

const maxRisks = 10;

export function advanceGate(d: Decision): void {
  const { task } = d;
  const stage = openStage(task);
  if (!stage.steps.every(isOver) || stage.bugs.length > 0 || isHalted(task)) return;
  // Steps were tested on their own copies. What counts is a run on the tree that they were merged into.
  const wroteCode = stage.steps.some(({ role }) => named(d.policy.workers, role)?.writes !== "document");
  const hasCode = wroteCode || task.brief?.result === "code";
  const testable = task.set.tests.length > 0 || (task.base !== null && hasCode);
  if (testable && (wroteCode || needsAcceptance(task))) stage.phase = { name: "testing" };
  else doubt(d, null, []);
}

export function tested(d: Decision, report: CheckReport): void {
  const failures = failedChecks(report, { byTester: false });
  doubt(
    d,
    storeBlob(d, report),
    failures.map(({ location, problem }) => clip(`${location}: ${problem}`, 300)),
  );
}

function stepFailures({ steps, minScore, changing }: Stage): string[] {
  // After a requested change, the rest of the stage has been through this gate already.
  const first = changing ? steps.findLastIndex(({ origin }) => origin === "change") : 0;
  return steps.slice(first).flatMap(({ title, state }) => {
    if (state.phase !== "passed")
      return [`"${title}" was ${state.phase === "skipped" ? "skipped" : "set aside"}.`];
    const { how, score } = state.pass;
    const low = how !== "overruled" && score !== null && score < minScore;
    return low ? [`"${title}" scored ${score}, and the plan asks for ${minScore}.`] : [];
  });
}

function doubt(d: Decision, report: Ref | null, testFailures: string[]): void {
  const { task } = d;
  const stage = openStage(task);
  stage.phase = { name: "doubting", report, failures: [...stepFailures(stage), ...testFailures] };
  const oneStep =
    task.route.length - sure(task.brief, "a brief").firstStage === 1 && stage.steps.length === 1;
  const nothingPassed = stage.steps.every(({ state }) => state.phase !== "passed");
  if (oneStep || nothingPassed || stage.changing) doubted(d, []);
}

/** Only a risk of high severity turns the gate red, so a sceptic that always finds one more nit ends nothing. */
export function doubted(d: Decision, found: Finding[]): void {
  const { task } = d;
  const stage = openStage(task);
  if (stage.phase.name !== "doubting") throw new Error("This stage is not at its gate.");
  const { report } = stage.phase;
  const risks = worstFirst(found).slice(0, maxRisks);
  const serious = risks.filter(({ severity }) => severity === "high").map(({ problem }) => problem);
  const failures = [...stage.phase.failures, ...serious];
  const files = { from: stage.before.tree, to: task.set.tree };
  const summary = storeBlob(d, {
    name: sure(stageName(task), "a stage"),
    steps: stage.steps,
    failures,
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
    logDecision(d, `The gate was red: ${failures.join(" ")}`);
    openHold(d, { kind: "redGate", stages, summary, delivery }, ["replan", "overrule", "sendBack", "cancel"]);
    return;
  }
  stage.redGate = null;
  // A result that follows at once brings the files itself.
  const subject = {
    kind: "greenGate",
    stages,
    summary,
    delivery: needsAcceptance(task) ? null : delivery,
  } as const;
  if (!stage.changing) openHold(d, subject, ["sendBack"]);
  passGate(d, summary, report);
}

function passGate(d: Decision, summary: Ref, report: Ref | null): void {
  if (needsAcceptance(d.task)) openStage(d.task).phase = { name: "assessing", summary, report };
  else leaveStage(d, summary);
}

export function redGateChosen(d: Decision, choice: Choice, by: string): void {
  const { task } = d;
  const { phase } = openStage(task);
  if (choice.name !== "overrule" || phase.name !== "red") return replan(d, "redGate");
  const subject = sure(stageName(task), "a stage");
  task.overrules.push({
    by,
    stage: task.closed.length,
    what: "gate",
    subject,
    reason: storeBlob(d, choice.reason),
  });
  passGate(d, phase.summary, phase.report);
}

/** The stage shrinks to its summary. */
export function closeStage(d: Decision, summary: Ref): void {
  const { task } = d;
  d.facts.push({ type: "stageClosed", stage: sure(stageName(task), "a stage"), summary });
  task.closed.push({ summary, before: openStage(task).before });
  task.stage = null;
}

export function leaveStage(d: Decision, summary: Ref): void {
  closeStage(d, summary);
  if (d.task.closed.length < d.task.route.length) return enterStage(d);
  for (const gate of holdsOf(d.task, "greenGate")) closeHold(d, gate, { how: "done" });
  beginActions(d);
}

/** Only the reason is carried back. The work of that stage and of later ones stays in the record alone. */
export function sendBack(
  d: Decision,
  subject: Subject,
  { stage, reason }: { stage: number; reason: string },
  by: string,
): Refusal | void {
  const { task } = d;
  const allowed = "stages" in subject && subject.stages[stage] !== undefined;
  if (!allowed) return { reason: "invalid", problems: ["Choose this stage or an earlier one."] };
  outdateWork(d);
  constrain(d, { source: "sendBack", about: "", text: reason, by });
  task.set = (task.closed[stage] ?? openStage(task)).before;
  task.closed = task.closed.slice(0, stage);
  task.overrules = task.overrules.filter((overrule) => overrule.stage < stage);
  task.accepted = null;
  task.approvedAllBy = null;
  task.mayReuse = false;
  const brief = sure(task.brief, "a brief");
  brief.firstStage = Math.min(brief.firstStage, stage);
  enterStage(d);
}
