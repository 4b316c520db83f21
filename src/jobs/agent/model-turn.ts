import { leastOutputTokens, mustCompact, type Room, roomFor } from "../../core/agent/room.js";
import type { Result } from "../../core/events.js";
import type { Answer } from "../../core/jobs.js";
import type { Effect } from "../../core/kernel/effect.js";
import { type Fault, JobFault } from "../../core/kernel/fault.js";
import type { TranscriptRef } from "../../core/kernel/ref.js";
import { outputs, outputsWithoutUses } from "../../core/model-outputs.js";
import { usable } from "../../core/plan/uses.js";
import type { Model, ModelRequest, Part } from "../../models/model.js";
import { type Attempt, type Finished, freeAttempt } from "../../runtime/runner.js";
import { sentence, type Text } from "../../text/sentence.js";
import { reachOf } from "../../tools/batch.js";
import type { JobContext } from "../context.js";
import type { Role } from "../prompts/library.js";
import { tokensIn } from "../prompts/token-cap.js";
import { modelJobOf } from "../table.js";
import { cacheKeyOf } from "./cache-key.js";
import { type CallRecord, storeCall } from "./call-record.js";
import { carryOver, sizeOf } from "./compaction.js";
import { firstTurn } from "./first-turn.js";
import { labelFor, modelFor, toolsFor, toolsOf } from "./roles.js";
import { append, appendTo, openTranscript, readTranscript, type Transcript } from "./transcript.js";

/** Room for saying what was wrong with an answer. */
const repairTokens = 2100;

export function faultResult(fault: Fault, transcript: TranscriptRef | null = null): Result {
  return { type: "fault", fault, transcript };
}

/** For a job's own fault. Any other error is a bug, and is thrown on. */
export function asResult(error: unknown): Result {
  if (error instanceof JobFault) return faultResult(error.fault);
  throw error;
}

export function refuse(cause: Text): Attempt {
  return freeAttempt(async () => faultResult({ kind: "lasting", cause }));
}

export async function modelAttempt(context: JobContext, effect: Effect, role: Role): Promise<Attempt> {
  const { task, blobs, library, memory } = context;
  const { job, loop } = effect;
  const model = modelFor(context, job, role);
  const room = roomFor(role, model.windowTokens, loop);
  const earlier = loop.transcript === null ? null : await readTranscript(blobs, loop.transcript);
  // One vendor's turns mean nothing to another, so a change of model also starts a new conversation.
  const goesOn = earlier?.model === model.name && !mustCompact(loop);
  let transcript = goesOn ? earlier : await begin(context, effect, { role, model, room }, earlier);
  const cause =
    room.inputTokens < role.inputTokens
      ? sentence("models.tooLong", { name: model.name })
      : sentence("runtime.inputTooLarge", { role: role.name, tokens: role.inputTokens });
  const outOfRoom = freeAttempt(async () => ({ type: "outOfRoom", refusedTokens: null, cause }));
  if (!transcript) return outOfRoom;
  const cacheKey = earlier ? null : await cacheKeyOf(context, job, transcript);
  const recalled = cacheKey === null ? null : await memory.recall(task, cacheKey, blobs);
  if (recalled) return freeAttempt(async () => ({ type: "recalled", ...recalled }));

  if (loop.repair !== null) {
    const text = library.render("repair", { problem: loop.repair });
    transcript = append(blobs, transcript, { from: "user", parts: [{ type: "text", text }] });
  }
  if (sizeOf(transcript) > room.inputTokens) return outOfRoom;
  const schemas = usable(task, context.policy).length > 0 ? outputs : outputsWithoutUses;
  const request: ModelRequest = {
    system: transcript.system,
    turns: transcript.turns,
    tools: transcript.tools.flatMap(({ name, description }) =>
      toolsOf([name]).map(({ schema, strict }) => ({ name, description, schema, strict })),
    ),
    output: role.output ? { name: role.output, schema: schemas[role.output] } : null,
    maxOutputTokens: room.outputTokens,
    label: labelFor(task, effect, role),
  };
  const sent = transcript;
  const quote = model.quote(request);
  return {
    worstCase: quote.worstCase(room.outputTokens),
    call: { least: quote.worstCase(leastOutputTokens(room, loop)), meter: quote.meter },
    async run(signal, reserved) {
      const fitted = { ...request, maxOutputTokens: quote.outputWithin(reserved) };
      return { ...(await ask(context, effect, { model, request: fitted, sent }, signal)), cacheKey };
    },
  };
}

/** A new conversation: the job's input as things now stand, and what is carried over from the one before. */
async function begin(
  context: JobContext,
  { job, loop }: Effect,
  { role, model, room }: { role: Role; model: Model; room: Room },
  earlier: Transcript | null,
): Promise<Transcript | null> {
  const { blobs, library } = context;
  const hasTools = role.tools.length > 0;
  const carried = earlier && hasTools ? carryOver(earlier, room.inputTokens) : null;
  // A role with tools keeps half of its room for what they return.
  const share = hasTools
    ? room.inputTokens / 2
    : room.inputTokens - (loop.repair === null ? 0 : repairTokens);
  const first = await firstTurn(context, job, role, model, share - tokensIn(role.system));
  if (!first) return null;
  const tools = toolsFor(context, job, role).map(({ name, description = "" }) => ({
    name,
    description: (library.tools[name] ?? description).trim(),
  }));
  const opening = {
    model: model.name,
    system: role.system,
    tools,
    lessons: first.lessons,
    log: carried?.log,
  };
  const soFar: Part[] = carried ? [{ type: "text", text: library.render("compacted", carried) }] : [];
  return append(blobs, openTranscript(blobs, opening), { from: "user", parts: [...first.parts, ...soFar] });
}

async function ask(
  context: JobContext,
  { job }: Effect,
  { model, request, sent }: { model: Model; request: ModelRequest; sent: Transcript },
  signal: AbortSignal,
): Promise<Omit<Finished, "cacheKey">> {
  const { blobs } = context;
  const startedAtMs = Date.now();
  const reply = await model.call(request, signal);
  const { cost } = reply;
  const finish = (answer: CallRecord["answer"], result: Result): Omit<Finished, "cacheKey"> => {
    const timing = { startedAtMs, durationMs };
    const record: CallRecord = {
      label: request.label,
      model: model.name,
      prompt: sent.ref,
      answer,
      ...timing,
      usage: reply.usage,
      cost,
    };
    return { result, cost, call: storeCall(blobs, record) };
  };
  const durationMs = Date.now() - startedAtMs;
  if (!reply.ok) {
    const { fault, text, tooLong, fitsTokens } = reply;
    const refusedTokens = fitsTokens ?? sizeOf(sent) + request.maxOutputTokens;
    return finish(
      { fault, text },
      tooLong ? { type: "outOfRoom", refusedTokens, cause: fault.cause } : faultResult(fault),
    );
  }

  const { text, toolCalls } = reply.turn;
  const transcript = appendTo(blobs, sent.ref, reply.turn);
  if (toolCalls.length > 0) {
    const reach = reachOf({ calls: toolCalls, tools: toolsOf(request.tools.map(({ name }) => name)) });
    return finish({ transcript }, { type: "toolsAsked", transcript, reach });
  }
  // Vendors refuse a conversation with an empty turn in it, so an empty answer is not sent back.
  const repairable = text.trim() === "" ? null : transcript;
  // Completing an answer can need Slack or git. If they fail, the call has still been paid for.
  const answer = await modelJobOf(job).answer(context, job, { text, lessons: sent.lessons }).catch(asResult);
  if ("type" in answer) return finish({ transcript }, answer);
  return finish(
    { transcript },
    answer.ok
      ? { type: "answered", answer: { job: job.kind, value: answer.value } as Answer, transcript: repairable }
      : faultResult({ kind: "invalid", cause: answer.problem }, repairable),
  );
}
