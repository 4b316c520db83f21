import { z } from "zod";
import { sure } from "../core/kernel/decision.js";
import type { Ref } from "../core/kernel/ref.js";
import { StepSpec, type StepSpecs } from "../core/plan/plan.js";
import type { Blobs } from "./blobs.js";

const Specs = z.object({ steps: z.array(StepSpec) });

export function readText(blobs: Blobs, ref: Ref<string> | null): Promise<string> {
  return ref === null ? Promise.resolve("") : blobs.read(ref, z.string());
}

export function readAll<T>(blobs: Blobs, refs: Ref<NoInfer<T>>[], schema: z.ZodType<T>): Promise<T[]> {
  return Promise.all(refs.map((ref) => blobs.read(ref, schema)));
}

export async function readSpec(blobs: Blobs, step: { id: string; spec: Ref<StepSpecs> }): Promise<StepSpec> {
  const { steps } = await blobs.read(step.spec, Specs);
  return sure(
    steps.find(({ id }) => id === step.id),
    `the spec of ${step.id}`,
  );
}
