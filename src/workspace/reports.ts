import { CheckReport, type Run } from "../core/evidence/check.js";
import { labelOf, notShown as notShownBy, runVerdict } from "../core/evidence/verdict.js";
import type { SubjectOf } from "../core/hold.js";
import { Brief } from "../core/intake/brief.js";
import { sure } from "../core/kernel/decision.js";
import { Post, postRef } from "../core/post.js";
import { Assessment } from "../core/step/review.js";
import type { Task } from "../core/task.js";
import type { Blobs } from "../store/blobs.js";
import { openFindings } from "../store/open-findings.js";
import { type Catalog, en } from "../text/en/index.js";
import { catalogFor } from "../text/languages.js";
import { say } from "../text/sentence.js";

/** A code block that the text cannot break out of, so that on GitHub it mentions nobody and closes no issue. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

function verdictOf(run: Run, t: Catalog): string {
  const words = t.evidence.report;
  const verdict = runVerdict(run);
  const { tests } = run;
  const counts = tests ? words.counts({ ...tests, failed: tests.failed.length }) : "";
  switch (verdict.kind) {
    case "passed":
      return words.passed + counts;
    case "uncounted":
      return words.uncounted;
    case "failingAlready":
      return (tests?.failed.length ? words.failingAlready : words.failingUnreported) + counts;
    case "testsFailed":
      return words.failed + counts;
    case "broken":
      return words.broken({ problem: say(verdict.problem, t) });
  }
}

export function testReport(report: CheckReport, t: Catalog = en): string {
  const words = t.evidence.report;
  const unproven = notShownBy(report).map((text) => say(text, t));
  const sections = report.runs.map((run, i) =>
    [`## ${words.run({ number: i + 1 })}`, fenced(labelOf(run)), verdictOf(run, t), fenced(run.output)].join(
      "\n\n",
    ),
  );
  if (unproven.length > 0) sections.unshift(`## ${t.result.notShown}\n\n${fenced(unproven.join("\n"))}`);
  return `${[`# ${words.title}`, words.opening, ...sections].join("\n\n")}\n`;
}

export function runsSummary(runs: Run[], t: Catalog): string {
  return runs.map((run) => `${labelOf(run)}\n  ${verdictOf(run, t)}`).join("\n") || t.evidence.report.noRuns;
}

export async function acceptedResult(
  task: Task,
  blobs: Blobs,
): Promise<{ subject: SubjectOf<"result">; criteria: Assessment["criteria"]; runs: Run[] }> {
  const post = await blobs.read(postRef(sure(task.accepted, "an accepted result").result), Post);
  const subject = post.kind === "closedHold" ? post.hold.subject : null;
  if (subject?.kind !== "result" || subject.delivery.kind !== "result") throw new Error("Expected a result.");
  const { criteria } = await blobs.read(subject.assessment, Assessment);
  const { report } = subject.delivery;
  const runs = report === null ? [] : (await blobs.read(report, CheckReport)).runs;
  return { subject, criteria, runs };
}

/** What was accepted, for those who review the pull request and have not seen the thread. */
export async function pullRequestBody(task: Task, blobs: Blobs): Promise<string> {
  const { subject, criteria, runs } = await acceptedResult(task, blobs);
  const brief = await blobs.read(subject.brief, Brief);
  const t = catalogFor(task.language);
  const words = t.evidence.report;
  const rows = criteria.map(
    ({ number, status, evidence }) =>
      `[${words.statuses[status]}] ${brief.criteria[number - 1]}\n  ${evidence}`,
  );
  const notShown = [
    ...subject.notShown.map((text) => say(text, t)),
    ...subject.overrules.map(words.overruled),
  ];
  const findings = (await openFindings(blobs, subject.gates)).map(
    ({ severity, location, problem }) => `[${words.severity({ severity })}] ${location}: ${say(problem, t)}`,
  );
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${heading}`, fenced(lines.join("\n"))] : [];
  return [
    words.authorship,
    ...section(t.result.notShown, notShown),
    ...section(t.plan.goal, [brief.goal]),
    ...section(t.plan.criteria, rows),
    ...(brief.purpose === "fixCi" ? [t.github.ciNotRun] : []),
    ...section(words.tests, [runsSummary(runs, t)]),
    ...section(t.result.findings, findings),
  ].join("\n\n");
}
