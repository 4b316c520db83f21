import { z } from "zod";
import {
  type Expectations,
  mergeExpectations,
  noExpectations,
  TestReason,
} from "../../core/evidence/expectations.js";
import { draftIn } from "../../core/step/draft.js";
import { type Step, StepRecord } from "../../core/step/step.js";
import type { Task } from "../../core/task.js";
import { readSpec } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { passedSteps } from "./checked-files.js";

/**
 * What every passed step promised or explained. Work that has been pushed is now the base: its bug
 * is gone from there, and what it was allowed to change excuses nothing more.
 */
export async function expectationsOfGate(context: JobContext): Promise<Expectations> {
  const { task, blobs } = context;
  const of = async (part: Pick<Task, "closed" | "stage">): Promise<Expectations> => {
    const steps = await passedSteps(part, blobs);
    return mergeExpectations(await Promise.all(steps.map((step) => ownExpectations(context, step))));
  };
  const { mustPass } = await of({ closed: task.closed.slice(0, task.git.pushedStages), stage: null });
  const since = await of({ closed: task.closed.slice(task.git.pushedStages), stage: task.stage });
  return mergeExpectations([{ ...noExpectations, mustPass }, since]);
}

/** A step inherits the tests that earlier steps let go, but answers only for its own promises. */
export async function expectationsOfStep(context: JobContext, step: Step): Promise<Expectations> {
  const inherited = { ...(await expectationsOfGate(context)), mustPass: [], beforeFixes: [] };
  return mergeExpectations([inherited, await ownExpectations(context, step)]);
}

async function ownExpectations({ blobs }: JobContext, step: Step): Promise<Expectations> {
  const { tests } = await readSpec(blobs, step);
  const work =
    step.state.phase === "passed" ? await blobs.read(step.state.record, StepRecord) : draftIn(step);
  const reasons = await Promise.all(work.reasons.map((ref) => blobs.read(ref, z.array(TestReason))));
  return {
    mustPass: tests.mustPass,
    // Nobody approved what a step that was added later says will change.
    changing: step.origin === "plan" ? tests.changing : [],
    beforeFixes: tests.fixesBug ? [work.base] : [],
    reasons: reasons.flat(),
  };
}
