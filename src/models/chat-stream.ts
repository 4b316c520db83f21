import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { ToolCall, Usage } from "./model.js";
import { splitUsage } from "./openai-usage.js";
import { type Ending, type Received, rawContent, type Target } from "./protocol.js";

/** `reasoning_content` is not OpenAI's, but servers that send it want it back during a tool loop. */
type Delta = ChatCompletionChunk.Choice.Delta & { reasoning_content?: string | null };

const endings: Record<string, Ending | null> = {
  length: "cutOff",
  content_filter: "refused",
  error: "interrupted",
};

/** Gathers a streamed completion. The SDK's own gatherer throws where compatible servers depart from OpenAI's format. */
export async function receiveChat(
  target: Target,
  chunks: AsyncIterable<ChatCompletionChunk>,
): Promise<Received> {
  const calls: ToolCall[] = [];
  const callAt = new Map<number, ToolCall>();
  let text = "";
  let reasoning = "";
  let refused = false;
  let ending: Ending | null = "interrupted";
  let usage: Usage | null = null;

  for await (const { choices, usage: counts } of chunks) {
    if (counts) {
      // Some servers bill reasoning as output, but count it only in the total.
      const output = Math.max(counts.completion_tokens, counts.total_tokens - counts.prompt_tokens || 0);
      usage = splitUsage(counts.prompt_tokens, counts.prompt_tokens_details, output);
    }
    const choice = choices?.[0];
    if (choice?.finish_reason) ending = endings[choice.finish_reason] ?? null;
    const delta: Delta = choice?.delta ?? {};
    text += delta.content ?? "";
    reasoning += delta.reasoning_content ?? "";
    refused ||= Boolean(delta.refusal);

    for (const piece of delta.tool_calls ?? []) {
      let call = callAt.get(piece.index);
      // Some servers give every call the index 0, so a new id also starts a new call.
      if (!call || (piece.id && piece.id !== call.id)) {
        call = { id: piece.id || `call_${calls.length}`, name: "", input: "" };
        calls.push(call);
        callAt.set(piece.index, call);
      }
      call.name ||= piece.function?.name ?? "";
      call.input += piece.function?.arguments ?? "";
    }
  }

  const toolCalls = calls.map((call) => ({ ...call, input: call.input || "{}" }));
  const raw = rawContent(target, reasoning && calls.length > 0 ? { reasoning_content: reasoning } : {});
  return {
    ending: refused ? "refused" : ending,
    turn: { from: "model", text, toolCalls, raw },
    // A running count from a stream that broke off is less than the bill.
    usage: ending === "interrupted" ? null : usage,
  };
}
