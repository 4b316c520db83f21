import { CheckReport } from "../core/evidence/check.js";
import { runVerdict } from "../core/evidence/verdict.js";
import type { Fact } from "../core/facts.js";
import { clip } from "../core/kernel/decision.js";
import type { Ref } from "../core/kernel/ref.js";
import { fits, nothing } from "../core/kernel/spend.js";
import { StageSummary } from "../core/plan/stage.js";
import { Post, postRef } from "../core/post.js";
import { RoundRecord, StepRecord } from "../core/step/step.js";
import type { Tree } from "../core/step/tree.js";
import type { Task } from "../core/task.js";
import { Constraint } from "../core/thread/constraints.js";
import { readCall } from "../jobs/agent/call-record.js";
import type { TrailEntry } from "../runtime/trail.js";
import type { Blobs } from "../store/blobs.js";
import { openIssuesOf } from "../store/open-findings.js";
import { say, sentence, type Text } from "../text/sentence.js";
import type { CacheEntry } from "./cache.js";
import type { Cursor } from "./cursor.js";
import { diagnoseStep, troubleOf } from "./diagnosis.js";
import { failureKey } from "./failures.js";
import type { Failure } from "./memory.js";
import { type Note, note, noteOfConstraint, reflections } from "./notes.js";
import { addTo, noStats, type Stats } from "./stats.js";

/** What some new entries of a trail add. Nothing is stored until it is committed, with its cursor. */
export interface Findings {
  cursor: Cursor;
  stats: Stats;
  lessons: (Note & { atMs: number })[];
  failures: Map<string, Failure>;
  cached: Map<string, CacheEntry>;
  /** Trees that must not be reused any more. */
  withdrawn: Ref<Tree>[];
}

interface TrailReading extends Findings {
  task: Task;
  blobs: Blobs;
  /** What was wrong, by the holds that the current entry closed. */
  troubles: Text[];
}

type FactOf<T> = Extract<Fact, { type: T }>;

const maxNotes = 20;
const maxFailedTests = 200;

/** Moves `cursor` past the entries. */
export async function readTrail(
  task: Task,
  blobs: Blobs,
  cursor: Cursor,
  entries: TrailEntry[],
): Promise<Findings> {
  const found = { stats: noStats(), lessons: [], failures: new Map(), cached: new Map(), withdrawn: [] };
  const s: TrailReading = { ...found, task, blobs, cursor, troubles: [] };
  for (const { atMs, facts } of entries) {
    // Replicas' clocks differ, so an entry can seem earlier than the one before it.
    if (cursor.waitingOn.length > 0) s.stats.time.waitingMs += Math.max(0, atMs - cursor.atMs);
    cursor.atMs = Math.max(atMs, cursor.atMs);
    cursor.entries += 1;
    s.troubles = [];
    for (const fact of facts) await readFact(s, fact);
  }
  return s;
}

async function readFact(s: TrailReading, fact: Fact): Promise<void> {
  switch (fact.type) {
    case "effectSettled":
      return effectSettled(s, fact);
    case "holdOpened":
      if (fact.waitedOn) s.cursor.waitingOn.push(fact.holdId);
      return;
    case "posted":
      return fact.kind === "closedHold" ? holdClosed(s, fact.postId) : undefined;
    case "constrained":
      return constrained(s, await s.blobs.read(fact.constraint, Constraint));
    case "roundEnded":
      return roundEnded(s, fact);
    case "stepStuck":
      return stepStuck(s, fact);
    case "stepPassed":
      return stepPassed(s, fact);
    case "stageClosed":
      if (fact.stage === "reflect")
        keepLessons(s, await reflections(s.blobs, await s.blobs.read(fact.summary, StageSummary)));
      return;
    case "taskEnded":
      return taskEnded(s, fact);
    case "hinted":
      return;
  }
}

async function effectSettled({ stats, blobs }: TrailReading, fact: FactOf<"effectSettled">): Promise<void> {
  const { cost, call, stage, workedMs } = fact;
  stats.time.workingMs += workedMs;
  if (fits(cost, nothing)) return;
  // A call that was lost in a crash left no record, and was charged an estimate.
  const role = call === null ? "interrupted" : (await readCall(blobs, call)).label.role;
  addTo(stats, { costByRole: { [role]: cost }, costByStage: { [stage ?? "no stage"]: cost } });
}

async function holdClosed(s: TrailReading, id: number): Promise<void> {
  s.cursor.waitingOn = s.cursor.waitingOn.filter((open) => open !== id);
  const post = await s.blobs.read(postRef(id), Post);
  if (post.kind !== "closedHold") return;
  const { closure, hold } = post;
  const { subject } = hold;
  const trouble = await troubleOf(s.blobs, subject);
  if (trouble !== null) s.troubles.push(trouble);
  if (subject.kind === "redGate")
    await countFailedTests(s, (await s.blobs.read(subject.summary, StageSummary)).report);
  if (subject.kind === "diagnosis" && closure.how === "settled" && closure.choice === "guide")
    takeNote(s, note("guidance", `${subject.title} → ${closure.detail}`));
}

function constrained(s: TrailReading, constraint: Constraint): void {
  takeNote(s, noteOfConstraint(constraint));
  if (constraint.source !== "sendBack" && constraint.source !== "change") return;
  // A person who sends work back does not say which step was wrong, so none of the task's results is trusted again.
  s.withdrawn.push(...s.cursor.results.splice(0));
  s.cached.clear();
}

async function roundEnded(s: TrailReading, { role, failedAt, record }: FactOf<"roundEnded">): Promise<void> {
  if (failedAt === "merge") return;
  const { round, issues, report } = await s.blobs.read(record, RoundRecord);
  const tally = { passed: failedAt === null ? 1 : 0, total: 1 };
  addTo(s.stats.roundsByRole, { [role]: tally });
  if (round === 1) addTo(s.stats.firstRounds, tally);
  if (failedAt !== "checks")
    s.stats.defects.review += issues.filter(({ severity }) => severity === "high").length;
  await countFailedTests(s, report);
}

async function countFailedTests(
  { blobs, cursor, stats }: TrailReading,
  report: Ref<CheckReport> | null,
): Promise<void> {
  if (report === null) return;
  const verdicts = (await blobs.read(report, CheckReport)).runs.map(runVerdict);
  const names = verdicts.flatMap((verdict) => (verdict.kind === "testsFailed" ? verdict.names : []));
  const known = new Set([...cursor.failedTests, ...names.map((name) => clip(name, 200))]);
  const failedTests = [...known].slice(0, maxFailedTests);
  stats.defects.tests += failedTests.length - cursor.failedTests.length;
  cursor.failedTests = failedTests;
}

async function stepStuck(s: TrailReading, fact: FactOf<"stepStuck">): Promise<void> {
  const key = failureKey(s.task, fact);
  const { problems, text } = await diagnoseStep(s.blobs, fact);
  if (!s.cursor.failures.includes(key)) s.stats.steps.stuck += 1;
  keepFailure(s, key, fact.title, text);
  if (problems.length > 0)
    takeNote(s, note("stuck", `${fact.title} → ${problems.map((problem) => say(problem)).join(" / ")}`));
}

async function stepPassed(s: TrailReading, fact: FactOf<"stepPassed">): Promise<void> {
  const { stats, cursor, task } = s;
  const { how, score, cacheKey } = fact;
  stats.steps[how] += 1;
  if (how === "reviewed") {
    stats.roundsToPass += fact.rounds;
    if (!cursor.failures.includes(failureKey(task, fact))) stats.steps.neverStuck += 1;
  }
  const cacheable = how === "reviewed" && cacheKey !== null && score !== null;
  if (!cacheable && how !== "reused") return;
  const { tree, summary } = await s.blobs.read(fact.record, StepRecord);
  if (tree === null) return;
  cursor.results.push(tree);
  if (cacheable)
    s.cached.set(cacheKey, {
      task: task.id,
      tree,
      summary,
      score,
      issues: await openIssuesOf(s.blobs, fact.record),
    });
}

function taskEnded(s: TrailReading, { ending }: FactOf<"taskEnded">): void {
  const { cursor, stats, troubles } = s;
  const failed = ending === "cancelled" && troubles.length > 0;
  if (failed)
    keepFailure(
      s,
      failureKey(s.task, null),
      null,
      sentence("rules.problems", { problems: troubles.slice(0, 3) }),
    );
  if (cursor.outcome) stats.tasks[cursor.outcome] -= 1;
  cursor.outcome = failed ? "failed" : ending;
  stats.tasks[cursor.outcome] += 1;
  keepLessons(s, []);
}

function keepFailure(
  { task, cursor, failures }: TrailReading,
  key: string,
  step: string | null,
  diagnosis: Text,
): void {
  const { id: taskId, title, thread } = task;
  failures.set(key, { taskId, title, thread, step, diagnosis, atMs: cursor.atMs });
  if (!cursor.failures.includes(key)) cursor.failures.push(key);
}

function takeNote({ cursor }: TrailReading, taken: Note | null): void {
  if (taken) cursor.notes = [...cursor.notes, taken].slice(-maxNotes);
}

function keepLessons({ cursor, lessons }: TrailReading, more: Note[]): void {
  lessons.push(...[...cursor.notes.splice(0), ...more].map((kept) => ({ ...kept, atMs: cursor.atMs })));
}
