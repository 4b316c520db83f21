import { z } from "zod";
import type { Answers, Job, JobKind, JobOf } from "../core/jobs.js";
import { draftOf } from "../core/step/step.js";
import type { TreeRef } from "../core/step/tree.js";
import { stepById, type Task } from "../core/task.js";
import { parseAnswer, type Parsed } from "../models/parse-answer.js";
import type { JobContext } from "./context.js";
import type { Image } from "./inputs/files.js";

/** How a model does a job. Its first message is `input`, filled into `prompts/inputs/<kind>.md`. */
export interface ModelJob<K extends JobKind> {
  /** The name of a file in `prompts/`. */
  role: string | ((context: JobContext, job: JobOf<K>) => string | Promise<string>);
  input(context: JobContext, job: JobOf<K>): Promise<object>;
  /** The model's final text as the job's answer, with the facts about files that the rules need. */
  answer(context: JobContext, job: JobOf<K>, reply: Reply): Promise<Parsed<Answers[K]>>;
  images?(context: JobContext, job: JobOf<K>): Promise<Image[]>;
  /** What its tools see. Without this, they see all that has passed, compared with the base. */
  trees?(task: Task, job: JobOf<K>): Trees;
  /** The `round` in a call's label, which tells repeats of this job apart. Without this, it is 1. */
  round?(task: Task, job: JobOf<K>): number;
  /** A second opinion is worth most from a model that does not share the first one's blind spots. */
  wantsOtherVendor?(task: Task, job: JobOf<K>): boolean;
}

/** How code does a job. It throws a `JobFault` when it cannot. */
export interface CodeJob<K extends JobKind> {
  run(context: JobContext, job: JobOf<K>, signal: AbortSignal): Promise<Answers[K]>;
}

export interface Reply {
  text: string;
  /** The lessons that the model was given. */
  lessons: string[];
}

export interface Trees {
  tree: TreeRef;
  /** What the `diff` tool compares with. */
  since: TreeRef;
}

export async function asText(_: JobContext, _job: Job, { text }: Reply): Promise<Parsed<{ text: string }>> {
  return { ok: true, value: { text } };
}

/** An answer in JSON, to which `complete` may add what code knows. */
export function asJson<Shape, About, Value = Shape>(
  schema: z.ZodType<Shape>,
  complete: (value: Shape, context: JobContext, job: About, reply: Reply) => Promise<Value> = async (value) =>
    value as unknown as Value,
): (context: JobContext, job: About, reply: Reply) => Promise<Parsed<Value>> {
  return async (context, job, reply) => {
    const parsed = parseAnswer(reply.text, schema);
    return parsed.ok ? { ok: true, value: await complete(parsed.value, context, job, reply) } : parsed;
  };
}

/** What every job on one step has in common. */
export const onStep = {
  trees(task: Task, job: { step: string }): Trees {
    const draft = draftOf(stepById(task, job.step));
    return draft ? { tree: draft.tree, since: draft.base } : { tree: task.set.tree, since: null };
  },
  round: (task: Task, job: { step: string }): number => draftOf(stepById(task, job.step))?.round ?? 1,
};
