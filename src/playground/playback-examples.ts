import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { SetupError } from "../core/setup-error.js";

/** What an answer can be chosen by, besides the role: the call's label, whether answer.md has been said, whether a file is attached, and whether there is feedback from GitHub. */
export const placeKeys = ["stage", "step", "round", "turn", "answered", "attached", "feedback"] as const;

const StoredAnswer = z
  .strictObject({
    role: z.string(),
    stage: z.string().optional(),
    step: z.string().optional(),
    round: z.int().optional(),
    turn: z.int().optional(),
    answered: z.boolean().optional(),
    attached: z.boolean().optional(),
    feedback: z.boolean().optional(),
    json: z.unknown().optional(),
    text: z.string().optional(),
    tools: z
      .array(z.strictObject({ name: z.string(), input: z.unknown() }))
      .min(1)
      .optional(),
  })
  .refine(
    ({ json, text, tools }) => (json === undefined) !== (text === undefined && tools === undefined),
    "needs either json, or text or tools",
  );
export type StoredAnswer = z.infer<typeof StoredAnswer>;

const Script = z.strictObject({
  title: z.string(),
  recognise: z.array(z.string().regex(/[\p{L}\p{N}]/u, "needs a word")).default([]),
  answers: z.array(StoredAnswer).superRefine((answers, context) => {
    const places = answers.map((answer) =>
      JSON.stringify([answer.role, ...placeKeys.map((key) => answer[key])]),
    );
    const repeat = places.findIndex((place, at) => places.indexOf(place) < at);
    if (repeat >= 0)
      context.addIssue({ code: "custom", path: [repeat], message: "repeats an earlier answer's keys" });
  }),
});

const FileValue = z.strictObject({ file: z.string() });

export interface Example extends z.infer<typeof Script> {
  name: string;
  request: string;
  /** The reply to the example's question, if it asks one. */
  answer: string | null;
}

/** Every subfolder that has a playback.yml, simplest first. A mistake in one is a `SetupError` with its place. */
export function loadExamples(folder: string): Example[] {
  if (!existsSync(folder))
    throw new SetupError(`The examples folder ${folder} is missing; install Tiller again.`);
  return readdirSync(folder)
    .sort()
    .filter((name) => existsSync(join(folder, name, "playback.yml")))
    .map((name) => {
      try {
        return loadExample(join(folder, name), name);
      } catch (error) {
        throw new SetupError(
          `${join(folder, name, "playback.yml")} cannot be used: ${(error as Error).message}`,
        );
      }
    })
    .sort((a, b) => a.answers.length - b.answers.length);
}

function loadExample(folder: string, name: string): Example {
  const read = (path: string): string => {
    const file = resolve(folder, path);
    if (relative(folder, file).split(sep)[0] === "..")
      throw new Error(`${path} is outside the example's folder.`);
    return readFileSync(file, "utf8");
  };
  const withFiles = (_key: unknown, value: unknown): unknown => {
    const { data } = FileValue.safeParse(value);
    return data ? read(data.file) : value;
  };

  const { data, error } = Script.safeParse(parse(read("playback.yml"), withFiles, { merge: true }));
  if (error) throw new Error(error.issues.map((i) => `${z.core.toDotPath(i.path)}: ${i.message}`).join("; "));
  const request = read("request.md").trim();
  if (!/[\p{L}\p{N}]/u.test(request)) throw new Error("request.md has no words.");
  const answer = existsSync(join(folder, "answer.md")) ? read("answer.md").trim() : null;
  return { ...data, name, request, answer, recognise: [...data.recognise, ...goalsIn(data.answers)] };
}

/** A task that was taken up from a thread has its brief's goal in its later prompts, and not the request. */
function goalsIn(answers: StoredAnswer[]): string[] {
  const Briefed = z.object({
    decision: z.object({ brief: z.object({ goal: z.string().regex(/[\p{L}\p{N}]/u) }) }),
  });
  return answers.flatMap(({ json }) => Briefed.safeParse(json).data?.decision.brief.goal ?? []);
}
