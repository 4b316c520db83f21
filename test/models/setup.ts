import { onTestFinished } from "vitest";
import { z } from "zod";
import { say } from "../../src/text/sentence.js";
import { openCatalog } from "../../src/models/catalog.js";
import type { Model, ModelRequest, Turn } from "../../src/models/model.js";
import { ModelSettings } from "../../src/models/settings.js";
import { startVendorServer, type VendorOptions } from "../../src/playground/vendors/server.js";

export const KEY = "dummy-key-0123456789";

export const adapters = [
  { name: "anthropic:claude-sonnet-5-5", keySetting: "ANTHROPIC_API_KEY" },
  { name: "openai:gpt-6.2-sol", keySetting: "OPENAI_API_KEY" },
  { name: "compatible:local", keySetting: "OPENAI_API_KEY" },
];

export const Plan = z.object({
  verdict: z.enum(["pass", "needsWork"]).describe("The judgement"),
  note: z.string().min(1).nullable(),
  score: z.int().min(0).max(5),
  checks: z.array(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("section"), level: z.enum(["top", "sub"]) }),
      z.object({ kind: z.literal("length"), words: z.number() }),
    ]),
  ),
});
export const plan = { verdict: "pass", note: null, score: 4, checks: [{ kind: "section", level: "top" }] };
export const output = { name: "first plan", schema: Plan };
export const tools = [
  {
    name: "read",
    description: "Reads a file",
    schema: z.toJSONSchema(z.object({ path: z.string() })),
    strict: true,
  },
  { name: "list", description: "Lists the files", schema: z.toJSONSchema(z.object({})), strict: true },
];

export const label = { task: "t1", role: "writer", stage: "build", step: "résumé 1", round: 1, turn: 0 };
export const user = (text: string): Turn => ({ from: "user", parts: [{ type: "text", text }] });

export function request(changes: Partial<ModelRequest> = {}): ModelRequest {
  return {
    system: "Be brief.",
    turns: [user("Hello")],
    tools: [],
    output: null,
    maxOutputTokens: 1000,
    label,
    ...changes,
  };
}

export const ask = (model: Model, changes: Partial<ModelRequest> = {}) =>
  model.call(request(changes), new AbortController().signal);

export function modelAt(url: string, name: string, settings: object = {}): Model {
  const env = {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/v1`,
  };
  return openCatalog(ModelSettings.parse({ mid: name, ...settings }), env).forRole("writer", "mid");
}

export async function vendor(answer: VendorOptions["answer"], options: Partial<VendorOptions> = {}) {
  const server = await startVendorServer({ answer, ...options });
  onTestFinished(() => server.close());
  return server;
}

/** Gives the request and its follow-up, with the model's turn passed through JSON as a store would. */
export async function toolLoop(model: Model, changes: Partial<ModelRequest> = {}) {
  const first = await ask(model, { tools, ...changes });
  if (!first.ok) throw new Error(say(first.fault.cause));
  const results = first.turn.toolCalls.map(({ id }, at) => ({
    id,
    output: at ? "" : "contents",
    failed: at > 0,
  }));
  const turns: Turn[] = [
    ...request(changes).turns,
    JSON.parse(JSON.stringify(first.turn)),
    { from: "tools", results },
  ];
  return { first, turns, second: await ask(model, { tools, ...changes, turns }) };
}
