import { z } from "zod";
import { sure } from "../core/kernel/decision.js";
import { StepSpec } from "../core/plan/plan.js";
import type { Ref } from "../core/kernel/ref.js";
import type { Blobs } from "./blobs.js";

const Specs = z.object({ steps: z.array(z.looseObject({ id: z.string() })) });

export function readText(blobs: Blobs, ref: Ref | null): Promise<string> {
  return ref === null ? Promise.resolve("") : blobs.read(ref, z.string());
}

export function readAll<T>(blobs: Blobs, refs: Ref[], schema: z.ZodType<T>): Promise<T[]> {
  return Promise.all(refs.map((ref) => blobs.read(ref, schema)));
}

export async function readSpec(blobs: Blobs, step: { id: string; spec: Ref }): Promise<StepSpec> {
  const { steps } = await blobs.read(step.spec, Specs);
  return StepSpec.parse(
    sure(
      steps.find(({ id }) => id === step.id),
      `the spec of ${step.id}`,
    ),
  );
}
