import { createHash } from "node:crypto";
import type { RoundEnd } from "../core/agent/round-end.js";
import { Reach } from "../core/kernel/effect.js";
import { nothing, plus, type Spend } from "../core/kernel/spend.js";
import type { TreeRef } from "../core/step/tree.js";
import type { NewSource } from "../store/sources.js";
import { cutMiddle } from "../workspace/cut.js";
import { outputLimit, refusal, type Tool, type ToolContext, type ToolResult } from "./tool.js";

/** The tool calls of one turn. */
export interface Batch {
  /** `input` is JSON text as the model wrote it, which may not parse. */
  calls: { id: string; name: string; input: string }[];
  /** The role's tools. A call to any other is answered with an error. */
  tools: Tool[];
  /** Signatures of calls that the core will not have tried again until the files change. */
  barred: string[];
}
type Call = Batch["calls"][number];

export interface BatchOutcome {
  tree: TreeRef;
  results: { id: string; output: string; failed: boolean }[];
  /** The signature of each call that failed on the files as the batch left them. */
  failedCalls: string[];
  end: RoundEnd | null;
  cost: Spend;
  used: string[];
  sources: NewSource[];
  asks: ToolResult["asks"];
}

const maxSignatureCharacters = 300;

function toolsCalled({ calls, tools }: Omit<Batch, "barred">): Tool[] {
  return calls.flatMap((call) => tools.find(({ name }) => name === call.name) ?? []);
}

export function worstCaseOf(batch: Omit<Batch, "barred">): Spend {
  return toolsCalled(batch).reduce((sum, tool) => plus(sum, tool.worstCase), nothing);
}

/** The furthest that any of its calls reaches. */
export function reachOf(batch: Omit<Batch, "barred">): Reach {
  return Reach.options.findLast((reach) => toolsCalled(batch).some((tool) => tool.reach === reach)) ?? "read";
}

/** Answers the calls in order, each on the files as the one before left them. */
export async function runBatch(batch: Batch, context: ToolContext): Promise<BatchOutcome> {
  const state = (): string => JSON.stringify(context.files.entries());
  const stateAtStart = state();
  const results: BatchOutcome["results"] = [];
  const failures = new Map<string, string>();
  let end: RoundEnd | null = null;
  let cost = nothing;
  let asks: ToolResult["asks"];
  const used: string[] = [];
  const sources: NewSource[] = [];

  for (const call of batch.calls) {
    context.signal.throwIfAborted();
    if (end) {
      results.push({
        id: call.id,
        output: "Not run, because an earlier call ended your turn.",
        failed: true,
      });
      continue;
    }
    const signature = signatureOf(call);
    const tool = batch.tools.find(({ name }) => name === call.name);
    let result =
      batch.barred.includes(signature) && state() === stateAtStart
        ? refusal(
            "Not run: this call has already failed twice on these same files. Change the call or the files, or report what fails.",
          )
        : await runCall(call, tool, batch, context);
    cost = plus(cost, result.cost ?? tool?.worstCase ?? nothing);
    if (result.failed) failures.set(signature, state());
    if (result.end?.kind === "finished" && results.some(({ failed }) => failed)) {
      result = refusal(
        "Not finished, because an earlier call of this turn failed. Deal with it, then finish.",
      );
    }
    end = result.end ?? null;
    asks ??= result.asks;
    if (result.used !== undefined) used.push(result.used);
    sources.push(...(result.sources ?? []));
    results.push({
      id: call.id,
      output: cutMiddle(result.output, outputLimit(result.output, context)),
      failed: result.failed,
    });
  }
  const stateAtEnd = state();
  const failedCalls = [...failures]
    .filter(([, failedOn]) => failedOn === stateAtEnd)
    .map(([signature]) => signature);
  return { tree: context.files.save(), results, failedCalls, end, cost, used, sources, asks };
}

async function runCall(
  call: Call,
  tool: Tool | undefined,
  { calls, tools }: Batch,
  context: ToolContext,
): Promise<ToolResult> {
  if (!tool) {
    const names = tools.map(({ name }) => name).join(", ");
    return refusal(`You have no tool named ${JSON.stringify(call.name)}. Use one of: ${names}.`);
  }
  // Its batch runs a second time after the approval, which must repeat nothing else.
  if (tool.reach === "outside" && calls.length > 1)
    return refusal(`Not run: ${tool.name} must be the only call of its turn. Call it again, alone.`);
  const input = parseJson(call.input);
  if ("value" in input) return tool.run(input.value, context);
  return refusal(
    `The input is not valid JSON (${input.problem}). Call ${tool.name} again with one JSON object.`,
  );
}

function parseJson(text: string): { value: unknown } | { problem: string } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

/**
 * The same for identical calls, however their JSON is spaced. It is kept in the task's record and
 * shown to people, so it is short and reads as the call does: `run npm test`.
 */
function signatureOf({ name, input }: Call): string {
  const parsed = parseJson(input);
  const values = "value" in parsed && parsed.value instanceof Object ? Object.values(parsed.value) : [];
  const given = "value" in parsed ? JSON.stringify(parsed.value) : input;
  const whole = `${name} ${values.length === 1 && typeof values[0] === "string" ? values[0] : given}`;
  if (whole.length <= maxSignatureCharacters) return whole;
  const hash = createHash("sha256").update(whole).digest("hex").slice(0, 8);
  return `${whole.slice(0, maxSignatureCharacters).toWellFormed()}… (${hash})`;
}
