import { z } from "zod";
import { type Expectations, mergeExpectations, TestReason } from "../../core/evidence/expectations.js";
import { draftIn } from "../../core/step/draft.js";
import { type Step, StepRecord } from "../../core/step/step.js";
import { readSpec } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { passedSteps } from "./checked-files.js";

/** What every passed step promised or explained. */
export async function expectationsOfGate(context: JobContext): Promise<Expectations> {
  const steps = await passedSteps(context.task, context.blobs);
  return mergeExpectations(await Promise.all(steps.map((step) => ownExpectations(context, step))));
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
