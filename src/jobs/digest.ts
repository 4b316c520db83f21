import { digestPartBytes } from "../core/thread/material.js";
import type { JobContext } from "./context.js";
import { asText, type ModelJob } from "./definition.js";
import { materialOf } from "./inputs/files.js";

async function digestInput(
  context: JobContext,
  part: number,
): Promise<{ part: number; parts: number; text: string }> {
  const bytes = await context.blobs.readBytes((await materialOf(context)).thread);
  // Parts end at a line break, so that none splits a character.
  const edge = (n: number): number => {
    const at = n * digestPartBytes;
    return at >= bytes.length ? bytes.length : bytes.lastIndexOf("\n", at) + 1;
  };
  const text = bytes.subarray(part === 0 ? 0 : edge(part), edge(part + 1)).toString();
  return { part: part + 1, parts: context.task.material?.digests.length ?? 1, text };
}

/** Sums up one part of a thread that is too long to be given whole. */
export const digestJob: ModelJob<"digest"> = {
  role: "digester",
  input: (context, { part }) => digestInput(context, part),
  answer: asText,
  round: (_task, { part }) => part + 1,
};
