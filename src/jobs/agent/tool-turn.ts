import { z } from "zod";
import { sure } from "../../core/kernel/decision.js";
import { barredCommands, type Effect } from "../../core/kernel/effect.js";
import type { Result } from "../../core/events.js";
import type { ToolCall } from "../../models/model.js";
import { parseAnswer } from "../../models/parse-answer.js";
import type { ToolOutcome, Workspaces } from "../../workspace/workspace.js";
import { treesFor } from "./roles.js";
import type { Role } from "../prompts/library.js";
import type { JobContext } from "../context.js";
import { appendTo, lastTurn } from "./transcript.js";

const lessonsTool = "search_lessons";
const LessonQuery = z.object({ query: z.string() });
const lessonsPerSearch = 5;

export function toolSchemas(workspaces: Workspaces): Record<string, z.ZodType> {
  return { ...workspaces.tools, [lessonsTool]: LessonQuery };
}

/** Runs the batch that the transcript's last answer asked for. */
export async function runTools(
  context: JobContext,
  { job, loop }: Effect,
  role: Role,
  signal: AbortSignal,
): Promise<Result> {
  const { task, blobs, workspace, workspaces } = context;
  const asked = sure(loop.transcript, "a transcript");
  const turn = await lastTurn(blobs, asked);
  const calls = turn?.from === "model" ? turn.toolCalls : [];
  const searches = calls.filter(({ name }) => name === lessonsTool && role.tools.includes(name));
  const outcome = await workspaces.runTools(
    workspace,
    {
      ...treesFor(task, job),
      calls: calls.filter((call) => !searches.includes(call)),
      allowed: role.tools,
      writes: job.kind === "work" ? (role.writes ?? null) : null,
      barred: barredCommands(loop),
    },
    signal,
  );
  const all = [
    ...outcome.results,
    ...(await Promise.all(searches.map((call) => searchLessons(context, call)))),
  ];
  const place = (id: string): number => calls.findIndex((call) => call.id === id);
  const results = all.toSorted((a, b) => place(a.id) - place(b.id));
  const { tree, failedCommands, end } = outcome;
  return {
    type: "toolsRan",
    transcript: appendTo(blobs, asked, { from: "tools", results }),
    tree,
    failedCommands,
    end,
  };
}

async function searchLessons(
  { task, memory, library }: JobContext,
  { id, input }: ToolCall,
): Promise<ToolOutcome["results"][number]> {
  const parsed = parseAnswer(input, LessonQuery);
  if (!parsed.ok) return { id, output: parsed.problem, failed: true };
  const lessons = await memory.relevantLessons(task, parsed.value.query, lessonsPerSearch);
  return { id, output: library.render("lessons", { lessons }), failed: false };
}
