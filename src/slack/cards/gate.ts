import { CheckReport } from "../../core/evidence/check.js";
import { runVerdict } from "../../core/evidence/verdict.js";
import type { SubjectOf } from "../../core/hold.js";
import { StageSummary } from "../../core/plan/stage.js";
import type { Issue } from "../../core/step/review.js";
import { draftOf, RoundRecord, type Step, StepRecord } from "../../core/step/step.js";
import type { Blobs } from "../../store/blobs.js";
import { say } from "../../text/sentence.js";
import { findingLine, reportParts } from "./evidence.js";
import type { HoldContent, Showing } from "./hold-content.js";
import { bold, bullet, code, headed, italic, type Line, line } from "./lines.js";
import { item, phrase } from "./markdown.js";
import { checklist } from "./steps.js";
import { capitalised, spendText } from "./text.js";

interface History {
  title: string;
  /** Only then are its serious issues known to be fixed. */
  passedReview: boolean;
  issues: Issue[];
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
  return { title: step.title, passedReview, issues, bugs, sensitive: report?.sensitive ?? [] };
}

const isSerious = ({ severity }: Issue): boolean => severity === "high";

function caughtLines(histories: History[]): Line[] {
  const all = histories.flatMap(({ issues }) => issues);
  const serious = all.filter(isSerious).length;
  const bugs = [...new Set(histories.flatMap(({ bugs }) => bugs))];
  const counts = Object.entries({ serious, minor: all.length - serious, "by tests": bugs.length })
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => `${count} ${kind}`);
  return [
    line(bold("Issues caught: "), new Intl.ListFormat("en-GB").format(counts) || "none"),
    ...histories.flatMap(({ title, passedReview, issues }) =>
      [...new Set(issues.filter(isSerious).map(({ problem }) => say(problem)))].map((problem) =>
        bullet(phrase(problem), italic(` (${title}: ${passedReview ? "fixed" : "may remain"})`)),
      ),
    ),
    ...bugs.map((test) => bullet("A test found a bug: ", code(test))),
  ];
}

export async function gateFace(
  subject: SubjectOf<"greenGate" | "redGate">,
  { blobs }: Showing,
): Promise<HoldContent> {
  const summary = await blobs.read(subject.summary, StageSummary);
  const report = summary.report === null ? null : await blobs.read(summary.report, CheckReport);
  const histories = await Promise.all(summary.steps.map((step) => historyOf(step, blobs)));
  const red = subject.kind === "redGate";
  const risks = summary.risks.filter(({ problem }) => !summary.failures.includes(problem));
  return {
    title: `${capitalised(summary.name)} review: the gate is ${red ? "red" : "green"}`,
    ask: red ? "please decide how to go on. The task waits at this gate." : null,
    parts: [
      headed(
        "Why it is red",
        summary.failures.flatMap((failure) => item(say(failure))),
      ),
      headed("Steps", checklist(summary.steps)),
      caughtLines(histories),
      headed(risks.length < summary.risks.length ? "Other risks" : "Risks", risks.map(findingLine)),
      ...reportParts(
        report?.runs ?? [],
        report?.sensitive ?? histories.flatMap(({ sensitive }) => sensitive),
      ),
      [line(bold("Cost of this stage: "), spendText(summary.cost))],
    ],
    smallPrint: red
      ? "“Have it fixed” asks for a new plan. “Overrule” goes on as it is, and the result will say so."
      : "Nothing is needed here. You can send this back until you approve what comes next.",
  };
}
