import { sentence, type Text } from "../../text/sentence.js";
import { callsNotShown } from "../agent/call-approval.js";
import { unshownCriteria } from "../branches/answering.js";
import { gatesSoFar, isLastStage, leaveStage, overrule } from "../gate/close-stage.js";
import type { Choice, ChoiceName, SubjectOf } from "../hold.js";
import type { Answers } from "../jobs.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { need } from "../kernel/scheduling.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import { isSmall } from "../plan/rigour.js";
import { type Assessment, coverageProblem, quoteProblem } from "../step/review.js";
import { openStage, stageName } from "../task.js";
import { actionsFor, approvePullRequest, pullRequestFor } from "./actions.js";
import { requestChange } from "./request-change.js";

type Row = Assessment["criteria"][number];

/** The acceptor's word stands only as far as code can bear it out. */
function judged(row: Row, misquoted: number[], moreToCome: boolean): Row {
  const quote = misquoted.includes(row.number) ? "" : row.quote;
  if (row.status === "later" && !moreToCome) return { ...row, quote, status: "unverified" };
  return { ...row, quote, status: row.status === "met" && quote !== row.quote ? "unmet" : row.status };
}

function criteriaNotShown(given: Row[], criteria: Row[]): Text[] {
  return criteria.flatMap(({ number, status }): Text[] => {
    if (status === "unverified") return [sentence("rules.criterionUnverified", { number })];
    if (status !== "unmet") return [];
    const claimed = given.some((row) => row.number === number && row.status === "met");
    return [sentence(claimed ? "rules.criterionMisquoted" : "rules.criterionUnmet", { number })];
  });
}

export function assessed(
  d: Decision,
  { misquoted, ...assessment }: Answers["assess"],
  repaired: boolean,
): Fault | void {
  const { task } = d;
  const brief = sure(task.brief, "a brief");
  const claimed = assessment.criteria.filter(({ status }) => status === "met");
  const problem =
    coverageProblem(assessment.criteria, brief.criteria) ?? quoteProblem(claimed, misquoted, repaired);
  if (problem !== null) return invalid([problem]);

  const moreToCome = !isLastStage(task) || actionsFor(d).some(({ command }) => command !== null);
  const unshown = unshownCriteria(task);
  const criteria = assessment.criteria
    .toSorted((a, b) => a.number - b.number)
    .map((row) => judged(row, misquoted, moreToCome))
    .map(
      (row): Row =>
        row.status === "met" && unshown.includes(row.number) ? { ...row, status: "unverified" } : row,
    );
  offerResult(d, {
    assessment: storeBlob(d, { ...assessment, criteria }),
    unmet: criteria.filter(({ status }) => status === "unmet").length,
    notShown: criteriaNotShown(assessment.criteria, criteria),
    putOff: criteria.some(({ status }) => status === "later"),
  });
}

/** A small task's review judged the brief's own criteria on these very files, so no acceptor is needed. */
export function advanceAcceptance(d: Decision): void {
  const { task } = d;
  const { reviewed, changing } = openStage(task);
  if (!isSmall(task) || changing || reviewed?.tree !== task.set.tree) return need(d, { kind: "assess" });
  offerResult(d, { assessment: reviewed.assessment, unmet: 0, notShown: [], putOff: false });
}

function offerResult(
  d: Decision,
  judgement: Pick<SubjectOf<"result">, "assessment" | "unmet" | "notShown" | "putOff">,
): void {
  const { task } = d;
  const stage = openStage(task);
  const brief = sure(task.brief, "a brief");
  if (stage.phase.name !== "assessing") throw new Error("This stage is not being assessed.");
  const final = isLastStage(task);
  const pullRequest = final ? pullRequestFor(d) : null;
  const { summary, report } = stage.phase;
  const { tree, deliverables } = task.set;
  const subject: SubjectOf<"result"> = {
    kind: "result",
    stages: task.route.slice(0, task.closed.length + 1).map(({ name }) => name),
    brief: brief.ref,
    ...judgement,
    notShown: [...stage.notShown, ...callsNotShown(task), ...judgement.notShown],
    size: brief.size,
    gates: gatesSoFar(task, summary),
    overrules: [...task.overrules],
    final,
    pullRequest,
    delivery: {
      kind: "result",
      tree,
      documents: deliverables,
      report,
      changed: stage.changing && { from: stage.changing.from },
    },
  };
  const proven = subject.notShown.length === 0 && !subject.overrules.some(({ what }) => what !== "criteria");
  // After Accept anyway, the pull request is asked for on a card of its own.
  const accept: ChoiceName[] = !proven
    ? ["acceptAnyway"]
    : pullRequest
      ? ["accept", pullRequest.target?.kind === "push" ? "acceptAndPush" : "acceptAndOpen"]
      : ["accept"];
  // Send back is usually on the green gate's card. An overruled gate or a small task has none, so the result offers it.
  const back: ChoiceName[] = holdsOf(task, "greenGate").length === 0 ? ["sendBack"] : [];
  stage.phase = { name: "accepting", summary };
  openHold(d, subject, [...accept, "requestChanges", ...back]);
}

export function resultChosen(
  d: Decision,
  holdId: number,
  subject: SubjectOf<"result">,
  choice: Choice,
  by: string,
): void {
  const { task } = d;
  const { phase } = openStage(task);
  if (phase.name !== "accepting") throw new Error("This stage has no result to accept.");
  if (choice.name === "requestChanges") return requestChange(d, choice.reason, by, phase.summary);

  if (subject.unmet > 0) {
    const name = sure(stageName(task), "a stage");
    overrule(d, { by, what: "criteria", subject: name, reason: null });
  }
  task.accepted = { tree: task.set.tree, brief: subject.brief, result: holdId, stands: !subject.putOff };
  for (const gate of holdsOf(task, "greenGate")) closeHold(d, gate, { how: "done" });
  leaveStage(d, phase.summary);
  if (choice.name === "acceptAndOpen" || choice.name === "acceptAndPush")
    approvePullRequest(d, sure(subject.pullRequest, "a pull request"));
}
