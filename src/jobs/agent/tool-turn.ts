import { barredCalls, turnsToWarnOf } from "../../core/agent/brakes.js";
import { roomFor } from "../../core/agent/room.js";
import { maxTurns } from "../../core/agent/tool-loop.js";
import { mayRunCommands } from "../../core/answer/named-commit.js";
import type { Result } from "../../core/events.js";
import { sure } from "../../core/kernel/decision.js";
import type { Effect, Loop } from "../../core/kernel/effect.js";
import { webUse } from "../../core/plan/web-access.js";
import type { Attempt } from "../../runtime/runner.js";
import { readText } from "../../store/read-blobs.js";
import { say } from "../../text/sentence.js";
import { runBatch, worstCaseOf } from "../../tools/batch.js";
import type { ToolResult } from "../../tools/tool.js";
import type { Checkout } from "../../workspace/checkout.js";
import type { JobContext } from "../context.js";
import type { Role } from "../prompts/library.js";
import { bytesPerToken } from "../prompts/token-cap.js";
import { resultTokensWithin, sizeOf } from "./compaction.js";
import { connectionsFor, labelFor, modelFor, toolsFor, treesFor, usesOf } from "./roles.js";
import { appendTo, readTranscript } from "./transcript.js";
import { keepSources, webAccess } from "./web-access.js";

const lessonsPerSearch = 5;
/** The share of its room at which a model is told to note what it will need after compaction. */
const nearlyFullShare = 0.7;

/** The batch that the transcript's last answer asked for. Its cost is reserved and settled as a model call's is. */
export async function toolAttempt(context: JobContext, effect: Effect, role: Role): Promise<Attempt> {
  const { job, loop } = effect;
  const { task, blobs, workspace, workspaces, memory, library, policy } = context;
  const asked = await readTranscript(blobs, sure(loop.transcript, "a transcript"));
  const turn = asked.turns.at(-1);
  const { inputTokens } = roomFor(role, modelFor(context, job, role).windowTokens, loop);
  const batch = {
    calls: turn?.from === "model" ? turn.toolCalls : [],
    tools: toolsFor(context, job, role),
    barred: barredCalls(loop),
  };
  const { tree, since } = treesFor(task, job);
  return {
    worstCase: worstCaseOf(batch),
    async run(signal) {
      const { results, cost, asks, sources, ...outcome } = await runBatch(batch, {
        ...(await workspaces.checkOut(workspace, tree)),
        ...(!mayRunCommands(task, job) && { runCommand: refuseToRunFork }),
        writes: job.kind === "work" ? (role.writes ?? null) : null,
        since,
        connections: connectionsFor(context, job),
        web: usesOf(context, job).includes(webUse)
          ? await webAccess(context, job, labelFor(task, effect, role), signal)
          : null,
        called: loop.called && (await calledResult(context, loop.called)),
        maxOutputBytes: Math.floor(
          (resultTokensWithin(inputTokens) * bytesPerToken) / Math.max(batch.calls.length, 1),
        ),
        searchLessons: async (query) =>
          library.render("lessons", { lessons: await memory.relevantLessons(task, query, lessonsPerSearch) }),
        readChannel: (query) => context.slack.readChannel(task, query, signal),
        signal,
      });
      if (asks) {
        const call = { connection: asks.connection, tool: asks.tool, arguments: blobs.add(asks.json) };
        return { result: { type: "callAsked", call }, cost, call: null, cacheKey: null };
      }
      const size = sizeOf({ ...asked, turns: [...asked.turns, { from: "tools", results }] });
      const warning = library
        .render("warning", {
          turnsLeft: turnsToWarnOf(loop, maxTurns(policy.limits, job)),
          nearlyFull: size > nearlyFullShare * inputTokens,
          works: job.kind === "work",
        })
        .trim();
      // Some servers refuse a user's turn straight after a tool's, so a warning goes with the last result.
      const last = results.at(-1);
      if (last && warning !== "") last.output += `\n\n${warning}`;
      const transcript = appendTo(blobs, asked.ref, { from: "tools", results });
      const result: Result = { type: "toolsRan", transcript, ...outcome };
      if (sources.length > 0) result.sources = await keepSources(context, sources);
      return { result, cost, call: null, cacheKey: null };
    },
  };
}

async function calledResult(
  { blobs, library }: JobContext,
  { outcome, output, cause, before }: NonNullable<Loop["called"]>,
): Promise<ToolResult> {
  const result = cause === null ? await readText(blobs, output) : say(cause);
  const text = library.render("called", { outcome, before, result }).trim();
  return { output: text, failed: before || outcome !== "succeeded" };
}

async function refuseToRunFork(): ReturnType<Checkout["runCommand"]> {
  return {
    exitCode: null,
    output: "Not run: this is a fork's code, which an answer may only read.",
    notes: [],
  };
}
