import { say, sentence } from "../../text/sentence.js";
import type { Result } from "../events.js";
import type { TestReason } from "../evidence/expectations.js";
import { failedChecks, hasFailingTests } from "../evidence/verdict.js";
import { type Answers, type Job, stepOf } from "../jobs.js";
import { clip, type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { ungrantedChanges } from "../plan/grant.js";
import { isSmall, needsScreen, raiseSize, raiseSizeForDraft } from "../plan/rigour.js";
import { type Limits, named } from "../policy.js";
import { aboutStep, openStage, stepById, type Task } from "../task.js";
import { brokenEarlierChecks } from "./checked-files.js";
import { draftIn, rework } from "./draft.js";
import { getStuck } from "./give-up.js";
import {
  assessmentOf,
  type Finding,
  passes,
  type Problem,
  quoteProblem,
  type Review,
  reviewProblem,
  worstFirst,
} from "./review.js";
import type { Brake, Draft, RoundPart, RoundRecord, Step } from "./step.js";
import type { Change, TreeRef } from "./tree.js";

/** Far more than a review names. It only bounds the task record against a model that runs on. */
const maxIssuesPerRound = 30;

export function rememberKey({ task }: Decision, job: Job, cacheKey: string): void {
  if (job.kind === "work" && task.mayReuse) draftIn(stepById(task, job.step)).cacheKey = cacheKey;
}

/** A reused result was reviewed when it was made. It keeps that review's open issues, and its checks run again. */
export function recalled(d: Decision, job: Job, result: Extract<Result, { type: "recalled" }>): void {
  const step = stepById(d.task, sure(stepOf(job), "a step's job"));
  const draft = {
    ...draftIn(step),
    tree: result.tree,
    summary: storeBlob(d, result.summary),
    cacheKey: null,
  };
  if (result.issues.length > 0) {
    const { round, base, tree } = draft;
    const { score, issues } = result;
    const record: RoundRecord = {
      round,
      base,
      tree,
      failedAt: null,
      score,
      issues,
      reviews: [],
      report: null,
    };
    draft.rounds = [storeBlob(d, record)];
    draft.open = issues.map(({ id, severity }) => ({ id, severity, from: "review", fingerprint: "" }));
  }
  step.state = { phase: "checking", draft, recalledScore: d.task.mayReuse ? result.score : null };
}

export function workDone(d: Decision, step: Step, summary: string, reasons: TestReason[] = []): void {
  const draft = { ...draftIn(step), summary: storeBlob(d, clip(summary, 1000)), checked: null };
  const short = reasons.map(({ test, reason }) => ({ test: clip(test, 500), reason: clip(reason, 300) }));
  if (short.length > 0) draft.reasons = [...draft.reasons, storeBlob(d, short)];
  step.state = { phase: "checking", draft, recalledScore: null };
}

export function checked(d: Decision, step: Step, answer: Answers["check"]): void {
  const { report, changes, approvedPaths } = answer;
  const draft = draftIn(step);
  const byTester = named(d.policy.workers, step.role)?.writes === "test";
  const tests = report.runs.filter(({ kind }) => kind === "tests").map(({ command }) => command);
  draft.checked = {
    report: storeBlob(d, report),
    tests,
    foundBug: byTester && hasFailingTests(report),
    delivers: addedToResult(d.task, answer),
  };
  raiseSizeForDraft(d, answer);
  const earlier = draft.toldOfEarlierChecks ? [] : brokenEarlierChecks(answer);
  draft.toldOfEarlierChecks ||= earlier.length > 0;
  const failures = [
    ...ungrantedChanges(d, step, changes, approvedPaths),
    ...failedChecks(report, { byTester }),
    ...earlier.map((found) => ({
      ...found,
      problem: sentence("rules.brokeEarlierCheck", { problem: found.problem }),
    })),
  ];
  if (failures.length > 0) return failRound(d, step, { failedAt: "checks", findings: failures, reviews: [] });

  draft.open = draft.open.filter(({ from }) => from !== "checks");
  const score = step.state.phase === "checking" ? step.state.recalledScore : null;
  if (score !== null) step.state = { phase: "merging", draft, pass: { how: "reused", score } };
  else if (needsScreen(d.task, answer.diffBytes)) step.state = { phase: "screening", draft };
  else beginReview(step);
}

/** No plan names the files of a requested change. With no deliverables named, every document is one. */
function addedToResult(task: Task, { changes, report }: Answers["check"]): string[] {
  if (!openStage(task).changing || task.set.deliverables.length === 0) return [];
  // A script writes all of its tables again, and that makes none of them a deliverable.
  const rewritten = ({ path, status }: Change): boolean =>
    status === "changed" && (report.figures?.tables.first.includes(path) ?? false);
  return changes
    .filter((change) => change.kind === "document" && change.status !== "removed" && !rewritten(change))
    .map(({ path }) => path);
}

export function screened(d: Decision, step: Step, { faults }: Answers["screen"]): void {
  const findings = faults.map((fault): Finding => ({ ...fault, severity: "high" }));
  if (findings.length > 0) return failRound(d, step, { failedAt: "screen", findings, reviews: [] });
  beginReview(step);
}

function beginReview(step: Step): void {
  const draft = draftIn(step);
  draft.open = draft.open.filter(({ from }) => from !== "screen");
  step.state = { phase: "reviewing", draft, first: null };
}

/** The issues that a reviewer must mark as fixed or open. The second reviewer starts with a clean slate. */
export function issuesToMark({ state }: Step): string[] {
  return state.phase === "reviewing" && !state.first ? state.draft.open.map(({ id }) => id) : [];
}

export function reviewed(
  d: Decision,
  step: Step,
  { misquoted, ...given }: Answers["review"],
  repaired: boolean,
): Fault | void {
  const { state } = step;
  if (state.phase !== "reviewing") throw new Error("This step is not in review.");
  const problem =
    reviewProblem(given, step.criteria, issuesToMark(step)) ??
    quoteProblem(
      given.criteria.filter(({ met }) => met),
      misquoted,
      repaired,
    );
  if (problem !== null) return invalid([problem]);
  const criteria = given.criteria.map((row) =>
    misquoted.includes(row.number) ? { ...row, quote: "", met: false } : row,
  );
  const review = { ...given, criteria };

  const { draft, first } = state;
  const stillOpen = (id: string): boolean =>
    review.earlierIssues.some((mark) => mark.id === id && mark.status === "open");
  if (!first) draft.open = draft.open.filter(({ id }) => stillOpen(id));
  const reviews = first ? [first, review] : [review];
  const unfounded = given.criteria.filter(({ met, number }) => met && misquoted.includes(number));
  const findings: Problem[] = [
    ...reviews.flatMap(({ issues }) => issues),
    ...unfounded.map(({ number, quote }) => ({
      severity: "high" as const,
      location: "",
      problem: sentence("rules.quoteNotInWork", { number, quote: clip(quote, 300) }),
      suggestion: "",
    })),
  ];
  if (!passes(review, [...draft.open, ...findings]))
    return failRound(d, step, { failedAt: "review", findings, reviews });
  if (!first && step.flags.includes("secondReview")) {
    state.first = review;
    return;
  }
  const score = recordRound(d, step, { failedAt: null, findings, reviews });
  step.state = { phase: "merging", draft, pass: { how: "reviewed", score } };
  if (isSmall(d.task) && step.origin === "plan")
    openStage(d.task).reviewed = { tree: draft.tree, assessment: storeBlob(d, assessmentOf(review)) };
}

/** A conflict is no fault of the work, so it costs no round. It cannot repeat without end: each needs another step to pass. */
export function conflicted(d: Decision, step: Step, tree: TreeRef, paths: string[]): void {
  const draft = draftIn(step);
  Object.assign(draft, { base: d.task.set.tree, tree, open: [], best: null, cacheKey: null });
  const problem = sentence("rules.conflict");
  const finding: Problem = { severity: "high", location: paths.join(", "), problem, suggestion: "" };
  recordRound(d, step, { failedAt: "merge", findings: [finding], reviews: [] });
  draft.lastRound += 1;
  rework(d.policy.limits, step);
}

interface Verdict {
  failedAt: RoundPart | null;
  findings: Problem[];
  reviews: Review[];
}

function fingerprint({ location, problem }: Problem): string {
  return clip(`${location} ${say(problem)}`, 200);
}

/** Stores the round and opens its issues. It gives the round's score: the lower one, if there were two reviews. */
function recordRound(d: Decision, step: Step, { failedAt, findings, reviews }: Verdict): number | null {
  const draft = draftIn(step);
  const { round, base, tree } = draft;
  const from = failedAt ?? "review";
  const score = reviews.length > 0 ? Math.min(...reviews.map((review) => review.score)) : null;
  const issues = worstFirst(findings)
    .slice(0, maxIssuesPerRound)
    .map((finding, i) => ({ ...finding, id: `${draft.rounds.length + 1}.${i + 1}` }));
  const report = draft.checked?.report ?? null;
  const stored = reviews.map((review) => storeBlob(d, review));
  const record = storeBlob(d, {
    round,
    base,
    tree,
    failedAt,
    score,
    issues,
    reviews: stored,
    report,
  } satisfies RoundRecord);
  // Checks and the screen say afresh what is wrong. A reviewer's issue stays until a reviewer marks it fixed.
  const kept = draft.open.filter((issue) => from === "review" || issue.from !== from);
  const raised = issues.map((issue) => ({
    id: issue.id,
    severity: issue.severity,
    from,
    fingerprint: from === "checks" ? fingerprint(issue) : "",
  }));

  draft.open = worstFirst([...raised, ...kept]);
  draft.rounds.push(record);
  if (failedAt !== "merge") draft.caught += issues.length;
  d.facts.push({ type: "roundEnded", ...aboutStep(d.task, step), failedAt, record });
  return score;
}

function failRound(d: Decision, step: Step, verdict: Verdict): void {
  raiseSize(d, "failedRound");
  const draft = draftIn(step);
  const unfixed = draft.open.filter(
    (issue) =>
      draft.handed.includes(issue.id) &&
      (verdict.failedAt === "review" ||
        verdict.findings.some((finding) => fingerprint(finding) === issue.fingerprint)),
  );
  const score = recordRound(d, step, verdict);
  if (score !== null && score > (draft.best?.score ?? -1)) {
    const { base, tree, summary, checked } = draft;
    draft.best = { base, tree, summary, checked, score, open: [...draft.open] };
    draft.roundsSinceBest = 0;
  } else if (draft.best) {
    draft.roundsSinceBest += 1;
  }
  const brake = brakeFor(draft, unfixed.length, d.policy.limits);
  if (brake) getStuck(d, step, brake);
  else rework(d.policy.limits, step);
}

function brakeFor(draft: Draft, unfixed: number, limits: Limits): Brake | null {
  if (unfixed > 0 && unfixed === draft.handed.length) return "sameIssues";
  if (draft.roundsSinceBest >= limits.roundsWithoutProgress) return "noProgress";
  return draft.round >= draft.lastRound ? "outOfRounds" : null;
}
