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
import { say } from "../text/sentence.js";

/** A code block that the text cannot break out of, so that on GitHub it mentions nobody and closes no issue. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

function verdictOf(run: Run): string {
  const verdict = runVerdict(run);
  const { tests } = run;
  const counts = tests
    ? ` ${tests.passed} passed, ${tests.failed.length} failed, ${tests.skipped} skipped.`
    : "";
  switch (verdict.kind) {
    case "passed":
      return `Passed.${counts}`;
    case "uncounted":
      return "Exited with 0. Uncounted: it reported no tests.";
    case "failingAlready":
      return tests?.failed.length
        ? `Fails only as it does on the untouched base.${counts}`
        : `Fails on the untouched base too. It gives no report of what failed, so Tiller cannot tell whether the change added to that.${counts}`;
    case "testsFailed":
      return `Failed.${counts}`;
    case "broken":
      return `Failed. ${say(verdict.problem)}`;
  }
}

export function testReport(report: CheckReport): string {
  const unproven = notShownBy(report).map((text) => say(text));
  const sections = report.runs.map((run, i) =>
    [`## Run ${i + 1}`, fenced(labelOf(run)), verdictOf(run), fenced(run.output)].join("\n\n"),
  );
  if (unproven.length > 0) sections.unshift(`## Not shown\n\n${fenced(unproven.join("\n"))}`);
  return `${["# Test report", "Tiller ran these itself, on exactly the code in the patch.", ...sections].join("\n\n")}\n`;
}

export function runsSummary(runs: Run[]): string {
  return runs.map((run) => `${labelOf(run)}\n  ${verdictOf(run)}`).join("\n") || "None.";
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
  const rows = criteria.map(
    ({ number, status, evidence }) => `[${status}] ${brief.criteria[number - 1]}\n  ${evidence}`,
  );
  const overruled = subject.overrules.map(
    ({ what, subject: name }) => `A person overruled a verdict on the ${what}: ${name}`,
  );
  const notShown = [...subject.notShown.map((text) => say(text)), ...overruled];
  const findings = (await openFindings(blobs, subject.gates)).map(
    ({ severity, location, problem }) => `[${severity}] ${location}: ${say(problem)}`,
  );
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, fenced(lines.join("\n"))] : [];
  return [
    "Written by Tiller's models, and accepted by a person in Slack.",
    ...section("## Not shown", notShown),
    "## Goal",
    fenced(brief.goal),
    "## Acceptance criteria",
    fenced(rows.join("\n")),
    "## Tests that Tiller ran",
    fenced(runsSummary(runs)),
    ...section("## Open findings", findings),
  ].join("\n\n");
}
