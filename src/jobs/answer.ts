import type { z } from "zod";
import { type Answer, outputs } from "../core/answers.js";
import { openStage, stepById } from "../core/kernel/decision.js";
import type { Job } from "../core/kernel/effect.js";
import { pathsNamed, type StepSpec } from "../core/plan/plan.js";
import { withTrueQuotes } from "../core/step/review.js";
import { type Parsed, parseAnswer } from "../models/parse-answer.js";
import { readSpec } from "../store/read-blobs.js";
import { treesFor } from "./agent/roles.js";
import { changedPaths, readFiles } from "./inputs/files.js";
import type { JobContext } from "./context.js";

const maxQuotedFiles = 200;

/** A model's final text as the typed answer to its job, with the facts about files that the rules need. */
export async function answerOf(
  context: JobContext,
  job: Job,
  text: string,
  lessons: string[],
): Promise<Parsed<Answer>> {
  const as = async <S extends z.ZodType>(
    schema: S,
    complete: (value: z.output<S>) => Answer | Promise<Answer>,
  ): Promise<Parsed<Answer>> => {
    const parsed = parseAnswer(text, schema);
    return parsed.ok ? { ok: true, value: await complete(parsed.value) } : parsed;
  };
  const located = async <T extends { steps: StepSpec[] }>(value: T): Promise<T & { existing: string[] }> => ({
    ...value,
    existing: await existingFor(context, value.steps),
  });
  const quoted = async <T extends { criteria: { quote: string }[] }>(value: T): Promise<T> => ({
    ...value,
    criteria: withTrueQuotes(value.criteria, await artifactTexts(context, job)),
  });
  switch (job.kind) {
    case "digest":
    case "quick":
      return { ok: true, value: { job: job.kind, value: { text } } };
    case "work":
      return { ok: true, value: { job: "work", value: { summary: text } } };
    case "intake":
      return as(outputs.intake, (value) => ({ job: "intake", value }));
    case "listen":
      return as(outputs.hearing, (value) => ({ job: "listen", value }));
    case "mention":
      return as(outputs.reading, (value) => ({ job: "mention", value }));
    case "plan":
      return as(outputs.plan, async (plan) => ({
        job: "plan",
        value: { ...(await located(plan)), lessons },
      }));
    case "grow":
      return as(outputs.growth, async (value) => ({ job: "grow", value: await located(value) }));
    case "compensate":
      return as(outputs.compensation, async (value) => ({ job: "compensate", value: await located(value) }));
    case "screen":
      return as(outputs.screen, (value) => ({ job: "screen", value }));
    case "review":
      return as(outputs.review, async (value) => ({ job: "review", value: await quoted(value) }));
    case "doubt":
      return as(outputs.risks, (value) => ({ job: "doubt", value }));
    case "assess":
      return as(outputs.assessment, async (value) => ({ job: "assess", value: await quoted(value) }));
    default:
      throw new Error(`No role does a ${job.kind} job.`);
  }
}

/** The paths that new steps name which are there now, or which a step that they depend on is yet to write. */
async function existingFor(
  { task, blobs, workspace, workspaces }: JobContext,
  steps: StepSpec[],
): Promise<string[]> {
  const paths = pathsNamed(steps);
  const needed = openStage(task).steps.filter(({ id }) => steps.some(({ needs }) => needs.includes(id)));
  const planned = (await Promise.all(needed.map((step) => readSpec(blobs, step)))).flatMap(
    (spec) => spec.outputs,
  );
  const there = await workspaces.existing(workspace, task.set.tree, paths);
  return paths.filter((path) => there.includes(path) || planned.includes(path));
}

async function artifactTexts(context: JobContext, job: Job): Promise<string[]> {
  const { tree, since } = treesFor(context.task, job);
  const named =
    job.kind === "review" ? (await readSpec(context.blobs, stepById(context.task, job.step))).outputs : [];
  const files = await readFiles(
    context,
    tree,
    [...named, ...(await changedPaths(context, since, tree))],
    maxQuotedFiles,
  );
  return files.flatMap(({ text }) => text ?? []);
}
