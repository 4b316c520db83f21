import { createHash } from "node:crypto";
import type { Job } from "../../core/jobs.js";
import { draftOf } from "../../core/step/step.js";
import { stepById } from "../../core/task.js";
import { channelTool } from "../../tools/channel.js";
import type { JobContext } from "../context.js";
import { materialOf } from "../inputs/files.js";
import { modelFor } from "./roles.js";
import type { Transcript } from "./transcript.js";

/**
 * A hash of everything that shapes a step's result: the worker's prompt and model, every file that
 * its tools could read, and who reviews it. Null unless this is a step's untouched first turn.
 * The prompt holds the request's date on purpose: "by next Friday" has another right answer next week.
 */
export async function cacheKeyOf(context: JobContext, job: Job, opening: Transcript): Promise<string | null> {
  const { task, blobs, library } = context;
  const step = job.kind === "work" ? stepById(task, job.step) : null;
  const draft = step && draftOf(step);
  if (!step || !draft || !task.mayReuse || draft.round > 1 || draft.tree !== draft.base) return null;
  // What lies outside may have changed, and a reused result would make none of the step's calls.
  if (step.uses.length > 0 || task.sources.length > 0) return null;
  if (opening.tools.some(({ name }) => name === channelTool.name)) return null;

  const review: Job = { kind: "review", step: step.id };
  // Which of them reviews depends on the files that the worker will change.
  const reviewers = ["reviewer", "code-reviewer"].flatMap((name) => library.roles.get(name) ?? []);
  const { thread, attachments } = await materialOf(context);
  // People's words are quoted in the thread's text. The rest is times and links, which never repeat.
  const words = (await blobs.readBytes(thread))
    .toString()
    .split("\n")
    .filter((line) => line.startsWith(">"));
  const shape = [
    opening.ref,
    task.base?.commit,
    draft.base,
    words,
    attachments,
    step.flags,
    reviewers.map((reviewer) => [reviewer.system, modelFor(context, review, reviewer).name]),
  ];
  return createHash("sha256").update(JSON.stringify(shape)).digest("hex");
}
