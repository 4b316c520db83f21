import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, it } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { ask, modelAt, toolLoop, tools, user, vendor } from "../models/setup.js";

const hello = { role: "user" as const, content: "Hello" };
const bodies = {
  messages: { model: "claude-opus-5-5", max_tokens: 100, messages: [hello] },
  responses: { model: "gpt-6.2-sol", input: [hello] },
  "chat/completions": { model: "gpt-6.2-sol", messages: [hello] },
};
type Path = keyof typeof bodies;
const keyed = { "x-api-key": "k", authorization: "Bearer k", "anthropic-version": "2026-10-21" };

async function post(path: Path, changes: object, headers: Record<string, string> = keyed) {
  const server = await vendor(() => ({ text: "ok" }));
  const body = JSON.stringify({ ...bodies[path], ...changes });
  const response = await fetch(`${server.url}/v1/${path}`, { method: "POST", headers, body });
  return `${response.status} ${await response.text()}`;
}

const object = (properties: object, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const claude = (schema: object) => ({ output_config: { format: { type: "json_schema", schema } } });
const gpt = (schema: object) => ({
  text: { format: { type: "json_schema", name: "a", strict: true, schema } },
});
const nullables = Object.fromEntries(
  Array.from({ length: 17 }, (_, at) => [at, { type: ["string", "null"] }]),
);
const mark = { type: "text", text: "a", cache_control: { type: "ephemeral" } };

it.each<[Path, RegExp, object]>([
  ["messages", /temperature/, { temperature: 0 }],
  ["messages", /tool_choice/, { tool_choice: { type: "any" } }],
  ["messages", /thinking/, { thinking: { type: "enabled", budget_tokens: 2000 } }],
  ["messages", /prefill/, { messages: [hello, { role: "assistant", content: "{" }] }],
  ["messages", /non-whitespace/, { messages: [{ role: "user", content: " " }] }],
  ["messages", /maximum of 4/, { system: [mark, mark, mark, mark, mark] }],
  ["messages", /union types \(17\)/, claude(object(nullables))],
  ["messages", /recursion/, claude(object({ next: { $ref: "#" } }))],
  ["messages", /minimum/, claude(object({ n: { type: "number", minimum: 1 } }))],
  [
    "messages",
    /do not match/,
    { messages: [{ role: "user", content: [{ type: "tool_result", tool_use_id: "a" }] }] },
  ],
  ["responses", /temperature/, { temperature: 0 }],
  ["responses", /'none' is not supported/, { reasoning: { effort: "none" } }],
  ["responses", /root/, gpt({ type: "array", items: { type: "string" } })],
  ["responses", /lacks 'a'/, gpt(object({ a: { type: "string" } }, []))],
  ["responses", /'uri'/, gpt(object({ a: { type: "string", format: "uri" } }))],
  ["responses", /additionalProperties/, gpt({ type: "object" })],
  [
    "responses",
    /encrypted/,
    { input: [{ type: "reasoning", id: "rs_1", summary: [], encrypted_content: "x" }] },
  ],
  [
    "responses",
    /do not match/,
    { input: [hello, { type: "function_call", call_id: "a", name: "f", arguments: "" }] },
  ],
  ["chat/completions", /max_completion_tokens/, { max_tokens: 10 }],
  [
    "chat/completions",
    /Function tools/,
    { tools: [{ type: "function", function: { name: "f", parameters: {} } }] },
  ],
  [
    "chat/completions",
    /do not match/,
    { messages: [hello, { role: "tool", tool_call_id: "a", content: "" }] },
  ],
])("%s refuses with %s", async (path, reason, changes) => {
  const response = await post(path, changes);
  expect(response).toMatch(/^400/);
  expect(response).toMatch(reason);
});

it.each(Object.keys(bodies) as Path[])("%s needs a key", async (path) => {
  expect([await post(path, {}, {}), await post(path, {})]).toEqual([
    expect.stringMatching(/^401/),
    expect.stringMatching(/^200/),
  ]);
});

it("refuses thinking once the system text, the tools or an earlier message has changed", async () => {
  const server = await vendor(() => ({ toolCalls: [{ name: "list", input: {} }] }));
  const model = modelAt(server.url, "anthropic:claude-opus-5-5");
  const { turns, second } = await toolLoop(model);
  expect(second.ok).toBe(true);
  for (const edit of [
    { system: "Other." },
    { tools: tools.slice(1) },
    { turns: turns.with(0, user("Other")) },
  ]) {
    expect(await ask(model, { tools, turns, ...edit })).toMatchObject({
      fault: { cause: { args: { said: expect.stringMatching(/signature/) } } },
    });
  }
});

it("satisfies the SDKs' own readers, streamed or not", async () => {
  const text = "Whole 🙂 answer";
  const { url } = await vendor(() => ({ text, toolCalls: [{ name: "f", input: { a: 1 } }] }));
  const { messages } = new Anthropic({ baseURL: url, apiKey: "k" });
  const { responses, chat } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "k" });
  const completion = bodies["chat/completions"];
  for (const reply of [
    await messages.create(bodies.messages),
    await messages.stream(bodies.messages).finalMessage(),
  ]) {
    expect(reply.content).toMatchObject([{ type: "thinking" }, { text }, { input: { a: 1 } }]);
  }
  for (const reply of [
    await responses.create(bodies.responses),
    await responses.stream(bodies.responses).finalResponse(),
  ]) {
    expect(reply.output).toMatchObject([
      { type: "reasoning" },
      { content: [{ text }] },
      { arguments: '{"a":1}' },
    ]);
  }
  for (const reply of [
    await chat.completions.create(completion),
    await chat.completions.stream(completion).finalChatCompletion(),
  ]) {
    expect(reply.choices[0]?.message).toMatchObject({
      content: text,
      tool_calls: [{ function: { arguments: '{"a":1}' } }],
    });
  }
});

it("cuts an answer off at the output cap, and can keep no record", async () => {
  const server = await vendor(() => ({ text: "word".repeat(500) }), { record: false });
  const reply = await ask(modelAt(server.url, "compatible:local"), { maxOutputTokens: 20 });
  expect(reply).toMatchObject({
    fault: { kind: "cutOff" },
    text: "word".repeat(20),
    usage: { outputTokens: 20 },
  });
  expect(server.requests).toEqual([]);
});

it("says when its port is taken", async () => {
  const { port } = await vendor(() => ({}));
  await expect(startVendorServer({ port, answer: () => ({}) })).rejects.toThrow(SetupError);
});
