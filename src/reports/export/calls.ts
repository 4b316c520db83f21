import type { TranscriptRef } from "../../core/kernel/ref.js";
import { readCall } from "../../jobs/agent/call-record.js";
import { lastTurn, previousOf, readTranscript } from "../../jobs/agent/transcript.js";
import type { Turn, Usage } from "../../models/model.js";
import type { TrailEntry } from "../../runtime/trail.js";
import type { Blobs } from "../../store/blobs.js";
import { say } from "../../text/sentence.js";
import { durationText, spendText } from "../amounts.js";

interface Passage {
  label: string;
  text: string;
}

export interface CallView {
  number: number;
  role: string;
  place: string;
  model: string;
  atMs: number;
  duration: string;
  tokens: string;
  cost: string;
  fault: string | null;
  /** The call that shows the earlier part of this one's prompt. */
  continues: number | null;
  prompt: Passage[];
  answer: Passage[];
}

/** Each call resends its whole conversation, so a turn is shown only with the first call that holds it. */
export async function callsOf(blobs: Blobs, trail: TrailEntry[]): Promise<CallView[]> {
  const shownIn = new Map<TranscriptRef, number>();
  const calls: CallView[] = [];
  const settled = trail
    .flatMap(({ facts }) => facts)
    .flatMap((fact) =>
      fact.type === "effectSettled" && fact.call !== null ? [{ fact, ref: fact.call }] : [],
    );
  // Read together, with the turns on either side of each, so that the loop seldom waits for the store.
  const read = await Promise.all(
    settled.map(async ({ fact, ref }) => {
      const call = await readCall(blobs, ref);
      const [turn] = await Promise.all([
        "transcript" in call.answer ? lastTurn(blobs, call.answer.transcript) : null,
        lastTurn(blobs, call.prompt),
      ]);
      return { fact, call, turn };
    }),
  );
  for (const { fact, call, turn } of read) {
    const { label, model, prompt, answer, startedAtMs, durationMs, usage } = call;
    const number = calls.length + 1;
    const sent = await unseen(blobs, prompt, shownIn, number);
    if ("transcript" in answer) shownIn.set(answer.transcript, number);
    const partial =
      "fault" in answer && answer.text !== "" ? [{ label: "Partial answer", text: answer.text }] : [];
    calls.push({
      number,
      role: label.role,
      place: [label.stage, label.step, label.step && `round ${label.round}`, `turn ${label.turn}`]
        .filter(Boolean)
        .join(" · "),
      model,
      atMs: startedAtMs,
      duration: durationText(durationMs),
      tokens: tokensText(usage),
      cost: spendText(fact.cost),
      fault: "fault" in answer ? say(answer.fault.cause) : null,
      ...sent,
      answer: turn ? passagesOf(turn) : partial,
    });
  }
  return calls;
}

async function unseen(
  blobs: Blobs,
  last: TranscriptRef,
  shownIn: Map<TranscriptRef, number>,
  call: number,
): Promise<Pick<CallView, "continues" | "prompt">> {
  const newestFirst: Passage[][] = [];
  let ref: TranscriptRef | null = last;
  while (ref !== null && !shownIn.has(ref)) {
    shownIn.set(ref, call);
    const turn: Turn | null = await lastTurn(blobs, ref);
    newestFirst.push(turn ? passagesOf(turn) : await openingOf(blobs, ref));
    ref = await previousOf(blobs, ref);
  }
  return {
    continues: ref === null ? null : (shownIn.get(ref) ?? null),
    prompt: newestFirst.reverse().flat(),
  };
}

async function openingOf(blobs: Blobs, ref: TranscriptRef): Promise<Passage[]> {
  const { system, tools } = await readTranscript(blobs, ref);
  const text = tools.map(({ name, description }) => `${name}: ${description}`).join("\n\n");
  return [{ label: "System", text: system }, ...(text === "" ? [] : [{ label: "Tools", text }])];
}

function passagesOf(turn: Turn): Passage[] {
  switch (turn.from) {
    case "user":
      return turn.parts.map((part) => ({
        label: "Input",
        text: part.type === "text" ? part.text : `(an image, ${part.mediaType})`,
      }));
    case "tools":
      return turn.results.map(({ output, failed }) => ({
        label: failed ? "Tool error" : "Tool result",
        text: output,
      }));
    case "model":
      return [
        ...(turn.text === "" ? [] : [{ label: "Answer", text: turn.text }]),
        ...turn.toolCalls.map(({ name, input }) => ({ label: `Calls ${name}`, text: input })),
      ];
  }
}

function tokensText(usage: Usage | null): string {
  if (!usage) return "Tokens unknown, so the cost is an estimate";
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = usage;
  return `Tokens: ${inputTokens} in, ${cacheReadTokens} read from cache, ${cacheWriteTokens} written to cache, ${outputTokens} out`;
}
