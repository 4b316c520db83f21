import type { Ref } from "../core/kernel/ref.js";
import { StageSummary } from "../core/plan/stage.js";
import { type Issue, type Problem, worstFirst } from "../core/step/review.js";
import { RoundRecord, StepRecord } from "../core/step/step.js";
import { Blobs } from "./blobs.js";
import { readAll } from "./read-blobs.js";

/** The issues of a passed step that no reviewer has marked as fixed. */
export async function openIssuesOf(blobs: Blobs, ref: Ref<StepRecord>): Promise<Issue[]> {
  const { open, rounds } = await blobs.read(ref, StepRecord);
  if (open.length === 0) return [];
  const issues = (await readAll(blobs, rounds, RoundRecord)).flatMap((round) => round.issues);
  return issues.filter(({ id }) => open.includes(id));
}

/** What reviewers and the sceptic found at these gates, and nobody has seen fixed. Worst first. */
export async function openFindings(blobs: Blobs, gates: Ref<StageSummary>[]): Promise<Problem[]> {
  const summaries = await readAll(blobs, gates, StageSummary);
  const records = summaries.flatMap(({ steps }) =>
    steps.flatMap(({ state }) => (state.phase === "passed" ? [state.record] : [])),
  );
  const issues = await Promise.all([...new Set(records)].map((record) => openIssuesOf(blobs, record)));
  const found: Problem[] = [...issues.flat(), ...summaries.flatMap(({ risks }) => risks)];
  const distinct = new Map(found.map((one) => [JSON.stringify([one.location, one.problem]), one]));
  return worstFirst([...distinct.values()]);
}
