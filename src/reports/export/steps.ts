import { isUtf8 } from "node:buffer";
import { CheckReport } from "../../core/evidence/check.js";
import type { Fact } from "../../core/facts.js";
import type { BytesRef } from "../../core/kernel/ref.js";
import { type Issue, Review } from "../../core/step/review.js";
import { RoundRecord, StepRecord } from "../../core/step/step.js";
import type { TreeRef } from "../../core/step/tree.js";
import { diagnoseStep } from "../../memory/diagnosis.js";
import type { TrailEntry } from "../../runtime/trail.js";
import type { Blobs } from "../../store/blobs.js";
import { readAll } from "../../store/read-blobs.js";
import { say } from "../../text/sentence.js";
import { readTree } from "../../workspace/tree.js";
import { counted } from "../amounts.js";

interface FileView {
  path: string;
  /** Null for a file that was removed. */
  blob: BytesRef | null;
  /** Null when the same content is shown further up. */
  text: string | null;
}

interface VersionView {
  heading: string;
  passed: boolean;
  verdict: string;
  files: FileView[];
  issues: Issue[];
  reviews: Review[];
  report: CheckReport | null;
}

export interface StepView {
  title: string;
  place: string;
  passed: boolean;
  outcome: string;
  diagnosis: string | null;
  versions: VersionView[];
}

type StepFact = Extract<Fact, { step: string }>;

/** A step that is done again after it has passed, as after a send-back, is listed again. */
export async function stepsOf(blobs: Blobs, trail: TrailEntry[]): Promise<StepView[]> {
  const steps: StepView[] = [];
  const latest = new Map<string, StepView>();
  const shown = new Set<BytesRef>();
  for (const fact of trail.flatMap(({ facts }) => facts)) {
    if (!("step" in fact)) continue;
    const place = `${fact.stage} · ${fact.step}`;
    let step = latest.get(place);
    if (!step || step.passed) {
      const { title, role } = fact;
      step = {
        title,
        place: `${place} · ${role}`,
        passed: false,
        outcome: "not passed",
        diagnosis: null,
        versions: [],
      };
      latest.set(place, step);
      steps.push(step);
    }
    await addFact(blobs, step, fact, shown);
  }
  return steps;
}

async function addFact(blobs: Blobs, step: StepView, fact: StepFact, shown: Set<BytesRef>): Promise<void> {
  if (fact.type === "stepStuck") {
    step.outcome = "stuck";
    step.diagnosis = say((await diagnoseStep(blobs, fact)).text);
  } else if (fact.type === "roundEnded") {
    const round = await blobs.read(fact.record, RoundRecord);
    const verdict = round.failedAt ? `failed ${round.failedAt}` : "passed";
    step.versions.push({
      heading: `Round ${round.round}`,
      passed: round.failedAt === null,
      verdict: round.score === null ? verdict : `${verdict} · ${round.score}`,
      files: await changedFiles(blobs, round, shown),
      issues: round.issues,
      reviews: await readAll(blobs, round.reviews, Review),
      report: round.report === null ? null : await blobs.read(round.report, CheckReport),
    });
  } else {
    step.passed = true;
    step.outcome = fact.how === "reviewed" ? `passed in ${counted(fact.rounds, "round")}` : fact.how;
    if (fact.how === "reviewed") return;
    const files = await changedFiles(blobs, await blobs.read(fact.record, StepRecord), shown);
    const version = { heading: "Result", passed: true, verdict: fact.how, files };
    step.versions.push({ ...version, issues: [], reviews: [], report: null });
  }
}

async function changedFiles(
  blobs: Blobs,
  version: { base: TreeRef; tree: TreeRef },
  shown: Set<BytesRef>,
): Promise<FileView[]> {
  const blobsOf = async (tree: TreeRef): Promise<Map<string, BytesRef | null>> =>
    new Map((await readTree(blobs, tree)).map(({ path, blob }) => [path, blob]));
  const [before, after] = await Promise.all([blobsOf(version.base), blobsOf(version.tree)]);
  const files: FileView[] = [];
  for (const path of new Set([...after.keys(), ...before.keys()])) {
    if (before.get(path) === after.get(path)) continue;
    const blob = after.get(path) ?? null;
    const bytes = blob === null || shown.has(blob) ? null : await blobs.readBytes(blob);
    if (blob !== null) shown.add(blob);
    const text = bytes && (isUtf8(bytes) ? bytes.toString() : `(binary, ${counted(bytes.length, "byte")})`);
    files.push({ path, blob, text });
  }
  return files;
}
