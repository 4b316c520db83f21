import { createHash } from "node:crypto";
import { Liquid } from "liquidjs";
import { z } from "zod";
import { CheckReport } from "../../core/evidence/check.js";
import type { Hold } from "../../core/hold.js";
import { Brief } from "../../core/intake/brief.js";
import { PlanRecord } from "../../core/plan/plan.js";
import { StageSummary } from "../../core/plan/stage.js";
import { Assessment } from "../../core/step/review.js";
import { spentInAll, Task } from "../../core/task.js";
import { readRecord } from "../../memory/records.js";
import { taskKey } from "../../runtime/task-keys.js";
import { TrailEntry } from "../../runtime/trail.js";
import { Blobs } from "../../store/blobs.js";
import { readAll } from "../../store/read-blobs.js";
import type { Store } from "../../store/store.js";
import { inEnglish } from "../../text/sentence.js";
import { durationText, spendText } from "../amounts.js";
import { callsOf } from "./calls.js";
import { stepsOf } from "./steps.js";
import { style } from "./style.js";
import { templates } from "./templates.js";
import { timelineOf } from "./timeline.js";

const liquid = new Liquid({
  templates,
  outputEscape: "escape",
  strictVariables: true,
  jsTruthy: true,
  cache: true,
});
liquid.registerFilter("utc", (atMs: number) => new Date(atMs).toISOString().slice(0, 19).replace("T", " "));

const styleHash = createHash("sha256").update(style).digest("base64");
const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;

/** One HTML page with the task's whole record. Null if there is no such task. */
export async function exportTask(store: Store, taskId: string): Promise<string | null> {
  const { key, value: task } = await readRecord(store, taskKey(taskId), Task);
  if (!task) return null;
  const blobs = new Blobs(store, key);
  const trail = TrailEntry.array().parse(await store.events(key));
  const { moments, closed } = await timelineOf(blobs, trail);
  const holds = [...closed, ...task.holds].toSorted((a, b) => a.id - b.id);
  const page = {
    style,
    policy,
    task,
    state: task.phase.name === "ended" ? task.phase.ending : task.paused ? "paused" : "open",
    cost: spendText(spentInAll(task)),
    working: durationText(task.clock.workedMs),
    elapsed: durationText((trail.at(-1)?.atMs ?? task.createdAtMs) - task.createdAtMs),
    requests: await readAll(blobs, task.requests, z.string()),
    moments,
    decisions: moments.filter(({ by }) => by !== null),
    ...(await proposalsOf(blobs, task, holds)),
    ...(await verdictsOf(blobs, holds)),
    steps: await stepsOf(blobs, trail),
    calls: await callsOf(blobs, trail),
  };
  return z.string().parse(liquid.renderFileSync("page", inEnglish(page) as object));
}

async function proposalsOf(
  blobs: Blobs,
  task: Task,
  holds: Hold[],
): Promise<{ briefs: Brief[]; plans: object[] }> {
  const subjects = holds.flatMap(({ subject }) => (subject.kind === "plan" ? subject : []));
  const briefs = new Set([
    ...subjects.flatMap(({ grant }) => grant?.brief ?? []),
    ...(task.brief ? [task.brief.ref] : []),
  ]);
  const plans = [...new Map(subjects.map((subject) => [subject.plan, subject])).values()].map(
    async ({ plan, stages, stage, version }) => ({
      ...(await blobs.read(plan, PlanRecord)),
      stage: stages[stage],
      version,
    }),
  );
  return { briefs: await readAll(blobs, [...briefs], Brief), plans: await Promise.all(plans) };
}

async function verdictsOf(
  blobs: Blobs,
  holds: Hold[],
): Promise<{ gates: object[]; assessments: Assessment[]; quickAnswers: string[] }> {
  const subjects = holds.map(({ subject }) => subject);
  const summaries = subjects.flatMap((subject) => ("summary" in subject ? subject.summary : []));
  const gates = (await readAll(blobs, summaries, StageSummary)).map(async (gate) => ({
    ...gate,
    cost: spendText(gate.cost),
    report: gate.report === null ? null : await blobs.read(gate.report, CheckReport),
  }));
  const assessments = subjects.flatMap((subject) => (subject.kind === "result" ? subject.assessment : []));
  const answers = subjects.flatMap((subject) => (subject.kind === "quick" ? subject.answer : []));
  return {
    gates: await Promise.all(gates),
    assessments: await readAll(blobs, assessments, Assessment),
    quickAnswers: await readAll(blobs, answers, z.string()),
  };
}
