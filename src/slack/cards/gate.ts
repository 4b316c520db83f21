import { CheckReport } from "../../core/evidence/check.js";
import { runVerdict } from "../../core/evidence/verdict.js";
import type { SubjectOf } from "../../core/hold.js";
import type { Ref } from "../../core/kernel/ref.js";
import { StageSummary } from "../../core/plan/stage.js";
import type { Issue } from "../../core/step/review.js";
import { draftOf, RoundRecord, type Step, StepRecord } from "../../core/step/step.js";
import type { Blobs } from "../../store/blobs.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import { findingLine, reportParts } from "./evidence.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import { bullet, headed, type Line, line } from "./lines.js";
import { item, phrase } from "./markdown.js";
import { checklist } from "./steps.js";

interface History {
  title: string;
  /** Only then are its serious issues known to be fixed. */
  passedReview: boolean;
  issues: Issue[];
  open: Issue[];
  /** The tests with which a tester found bugs. */
  bugs: string[];
  sensitive: string[];
}

async function historyOf(step: Step, blobs: Blobs): Promise<History> {
  const record = step.state.phase === "passed" ? await blobs.read(step.state.record, StepRecord) : null;
  const refs = step.state.phase === "skipped" ? step.state.rounds : ((record ?? draftOf(step))?.rounds ?? []);
  const rounds = await Promise.all(refs.map((ref) => blobs.read(ref, RoundRecord)));
  const report = record?.checked ? await blobs.read(record.checked.report, CheckReport) : null;
  // A merge conflict is no fault of the work.
  const issues = rounds.flatMap(({ failedAt, issues }) => (failedAt === "merge" ? [] : issues));
  const passedReview = step.state.phase === "passed" && step.state.pass.how !== "overruled";
  const verdicts = record?.checked?.foundBug ? (report?.runs ?? []).map(runVerdict) : [];
  const bugs = verdicts.flatMap((verdict) => (verdict.kind === "testsFailed" ? verdict.names : []));
  return {
    title: step.title,
    passedReview,
    issues,
    open: issues.filter(({ id }) => record?.open.includes(id)),
    bugs,
    sensitive: report?.sensitive ?? [],
  };
}

const isSerious = ({ severity }: Issue): boolean => severity === "high";

function caughtLines(histories: History[], t: Catalog): Line[] {
  const all = histories.flatMap(({ issues }) => issues);
  const serious = all.filter(isSerious).length;
  const bugs = [...new Set(histories.flatMap(({ bugs }) => bugs))];
  return [
    line(t.gate.caught({ serious, minor: all.length - serious, bugs: bugs.length })),
    ...histories.flatMap(({ title, passedReview, issues }) =>
      [...new Set(issues.filter(isSerious).map(({ problem }) => say(problem, t)))].map((problem) =>
        bullet(t.gate.issue({ problem: phrase(problem), step: title, fixed: passedReview })),
      ),
    ),
    ...bugs.map((test) => bullet(t.gate.bug({ test }))),
  ];
}

export async function gateContent(
  subject: SubjectOf<"greenGate" | "redGate">,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const summary = await blobs.read(subject.summary, StageSummary);
  const report = summary.report === null ? null : await blobs.read(summary.report, CheckReport);
  const histories = await Promise.all(summary.steps.map((step) => historyOf(step, blobs)));
  const red = subject.kind === "redGate";
  const risks = summary.risks.filter(({ problem }) => !summary.failures.includes(problem));
  return {
    title: t.gate.title({ stage: summary.name, red }),
    ask: red ? t.gate.ask : null,
    parts: [
      headed(
        t.gate.whyRed,
        summary.failures.flatMap((failure) => item(say(failure, t))),
      ),
      headed(t.steps.heading, checklist(summary.steps, t)),
      headed(
        t.result.notShown,
        summary.notShown.map((text) => bullet(say(text, t))),
      ),
      caughtLines(histories, t),
      headed(
        t.result.findings,
        histories.flatMap(({ open }) => open.map((issue) => findingLine(issue, t))),
      ),
      headed(
        risks.length < summary.risks.length ? t.gate.otherRisks : t.gate.risks,
        risks.map((risk) => findingLine(risk, t)),
      ),
      ...reportParts(
        report?.runs ?? [],
        report?.sensitive ?? histories.flatMap(({ sensitive }) => sensitive),
        t,
      ),
      [line(t.gate.cost({ cost: t.amounts.spend(summary.cost) }))],
    ],
    smallPrint: red ? t.gate.redNote : t.gate.greenNote,
  };
}

/** For a result that no gate's card comes before. */
export async function reviewSummary(gate: Ref<StageSummary>, { blobs, t }: HoldSource): Promise<Line[]> {
  const { steps, cost } = await blobs.read(gate, StageSummary);
  const histories = await Promise.all(steps.map((step) => historyOf(step, blobs)));
  return [
    ...checklist(steps, t),
    ...caughtLines(histories, t),
    line(t.gate.cost({ cost: t.amounts.spend(cost) })),
  ];
}
