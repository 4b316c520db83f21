import { randomUUID } from "node:crypto";
import type { Usage } from "../../models/model.js";
import type { Answer } from "./call.js";
import type { Completion } from "./dialect.js";
import { BYTES_PER_TOKEN, tokensIn } from "./meter.js";

/** Turns an answer into what a model would write. One too long for `maxOutputTokens` is cut off there. */
export function complete(
  answer: Answer,
  ending: Completion["ending"],
  promptUsage: Omit<Usage, "outputTokens">,
  maxOutputTokens: number,
): Completion {
  const text = answer.text ?? "";
  const toolCalls = (answer.toolCalls ?? []).map(({ name, input }) => ({
    id: `call_${randomUUID()}`,
    name,
    input: typeof input === "string" ? input : JSON.stringify(input ?? {}),
  }));
  const written = Math.max(1, tokensIn(text + toolCalls.map(({ name, input }) => name + input).join("")));
  const cutOff = ending === "cutOff" || written > maxOutputTokens;
  const counted = { ...promptUsage, outputTokens: cutOff ? maxOutputTokens : written, ...answer.usage };
  const usage = { ...counted, outputTokens: Math.min(counted.outputTokens, maxOutputTokens) };
  if (!cutOff) return { text, toolCalls, ending, usage };

  const kept = Buffer.from(text).toString("utf8", 0, maxOutputTokens * BYTES_PER_TOKEN);
  return { text: kept, toolCalls: [], ending: "cutOff", usage };
}
