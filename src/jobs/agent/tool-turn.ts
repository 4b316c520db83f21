import type { Result } from "../../core/events.js";
import { sure } from "../../core/kernel/decision.js";
import { barredCommands, type Effect } from "../../core/kernel/effect.js";
import type { Attempt } from "../../runtime/runner.js";
import { runBatch, worstCaseOf } from "../../tools/batch.js";
import type { Checkout } from "../../workspace/checkout.js";
import type { JobContext } from "../context.js";
import type { Role } from "../prompts/library.js";
import { toolsOf, treesFor } from "./roles.js";
import { appendTo, lastTurn } from "./transcript.js";

const lessonsPerSearch = 5;

/** The batch that the transcript's last answer asked for. Its cost is reserved and settled as a model call's is. */
export async function toolAttempt(context: JobContext, { job, loop }: Effect, role: Role): Promise<Attempt> {
  const { task, blobs, workspace, workspaces, memory, library } = context;
  const asked = sure(loop.transcript, "a transcript");
  const turn = await lastTurn(blobs, asked);
  const batch = {
    calls: turn?.from === "model" ? turn.toolCalls : [],
    tools: toolsOf(role.tools),
    barred: barredCommands(loop),
  };
  const { tree, since } = treesFor(task, job);
  return {
    worstCase: worstCaseOf(batch),
    async run(signal) {
      const { results, cost, failedCalls, ...outcome } = await runBatch(batch, {
        ...(await workspaces.checkOut(workspace, tree)),
        ...(task.git.start?.foreign && job.kind !== "work" && { runCommand: refuseToRunFork }),
        writes: job.kind === "work" ? (role.writes ?? null) : null,
        since,
        searchLessons: async (query) =>
          library.render("lessons", { lessons: await memory.relevantLessons(task, query, lessonsPerSearch) }),
        signal,
      });
      const transcript = appendTo(blobs, asked, { from: "tools", results });
      const result: Result = { type: "toolsRan", transcript, failedCommands: failedCalls, ...outcome };
      return { result, cost, call: null, cacheKey: null };
    },
  };
}

/** Approving a fork's commit covers the task's checks and steps, and not whatever an answer would run. */
async function refuseToRunFork(): ReturnType<Checkout["runCommand"]> {
  return {
    exitCode: null,
    output: "Not run: this is a fork's code, which an answer may only read.",
    notes: [],
  };
}
