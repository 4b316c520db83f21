import { expect, it } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { modelsConfigured, openCatalog } from "../../src/models/catalog.js";
import { ModelSettings } from "../../src/models/settings.js";
import { ask, KEY, vendor } from "./setup.js";

const anthropic = { ANTHROPIC_API_KEY: KEY };
const openai = { OPENAI_API_KEY: KEY };
const both = { ...anthropic, ...openai };
const open = (settings: object, env: Record<string, string>) =>
  openCatalog(ModelSettings.parse(settings), env);

it.each([
  [{}, anthropic, "anthropic:claude-sonnet-5-5", "anthropic:claude-opus-5-5"],
  [{}, openai, "openai:gpt-6.2-sol", "openai:gpt-6.3-astra"],
  [{}, both, "anthropic:claude-sonnet-5-5", "openai:gpt-6.3-astra"],
  [{ mid: "openai:gpt-6-luna" }, both, "openai:gpt-6-luna", "anthropic:claude-opus-5-5"],
  [{ roles: { sceptic: "anthropic:x", writer: "ollama:y" } }, both, "ollama:y", "anthropic:x"],
  [{ mid: "openai:x" }, { ...both, TILLER_MODEL: "ollama:qwen3:8b" }, "ollama:qwen3:8b", "ollama:qwen3:8b"],
  [{ strong: "ollama:x" }, {}, "ollama:x", "ollama:x"],
  [
    { mid: "compatible:x" },
    { ...openai, OPENAI_BASE_URL: "http://127.0.0.1/v1" },
    "compatible:x",
    "compatible:x",
  ],
])("chooses the writer's and the sceptic's models from %j and %j", (settings, env, writer, sceptic) => {
  const catalog = open(settings, env);
  expect([catalog.forRole("writer", "mid").name, catalog.otherVendor("sceptic", "strong").name]).toEqual([
    writer,
    sceptic,
  ]);
  expect(catalog.all().map(({ name }) => name)).toEqual(expect.arrayContaining([writer, sceptic]));
});

it.each([
  [{}, {}, /No model is configured/],
  [{}, { TILLER_MODEL: "sonnet" }, /TILLER_MODEL must be provider:id/],
  [{}, { TILLER_MODEL: "acme:x" }, /TILLER_MODEL.*"acme".*anthropic, openai, compatible, ollama/],
  [{}, { TILLER_MODEL: "compatible:x" }, /needs OPENAI_BASE_URL/],
  [{}, { ANTHROPIC_API_KEY: "two\nlines" }, /^ANTHROPIC_API_KEY holds a space/],
  [{}, { ...openai, OPENAI_BASE_URL: "localhost:8000" }, /OPENAI_BASE_URL must be/],
  [{ roles: { coder: "openai:x" } }, anthropic, /models.roles.coder.*needs OPENAI_API_KEY/],
  [{ mid: "a:x", providers: { a: { baseUrl: "http://127.0.0.1", apiKeyEnv: "A_KEY" } } }, {}, /needs A_KEY/],
  [{ mid: { model: "anthropic:x", temperature: 0 } }, anthropic, /models.mid sets a temperature/],
  [{ embedding: "anthropic:x" }, anthropic, /models.embedding/],
])("refuses %j with %j", (settings, env, message) => {
  expect(() => open(settings, env)).toThrow(message);
  expect(() => open(settings, env)).toThrow(SetupError);
});

it("reports a mistake in the settings with its place and the allowed values", () => {
  const { error } = ModelSettings.safeParse({ mid: { model: "openai:x", effort: "hard" } });
  expect(error?.issues).toMatchObject([
    { path: ["mid", "effort"], message: expect.stringContaining("xhigh") },
  ]);
});

it("takes a blank key for none", () => {
  expect([modelsConfigured({}, { OPENAI_API_KEY: " " }), modelsConfigured({}, openai)]).toEqual([
    false,
    true,
  ]);
});

it("sends Ollama its options and no other vendor's key", async () => {
  const server = await vendor(() => ({ text: "ok" }));
  const mid = { model: "ollama:qwen3:8b", temperature: 0, effort: "low" };
  await ask(
    open({ mid, providers: { ollama: { baseUrl: `${server.url}/v1` } } }, both).forRole("writer", "mid"),
  );
  expect(server.requests).toMatchObject([
    { status: 200, body: { model: "qwen3:8b", temperature: 0, reasoning_effort: "low" } },
    { path: "/api/ps" },
  ]);
  expect(JSON.stringify(server.requests)).not.toContain(KEY);
});

const usage = { inputTokens: 1000, cacheReadTokens: 2000, cacheWriteTokens: 400, outputTokens: 100 };

it.each([
  ["openai:gpt-6.3-astra", {}, usage, 8000 + 800 + 4000 + 4000, 0],
  ["anthropic:claude-haiku-5-5", {}, { ...usage, inputTokens: 100_000 }, 5 * (10_000 + 20 + 50 + 50), 0],
  [
    "openai:gpt-6.3-astra",
    { "openai:gpt-6.3-astra": { input: 1, output: 2 } },
    usage,
    1000 + 2000 + 500 + 200,
    0,
  ],
  ["openai:unknown", {}, usage, 0, 3500],
])("prices %s given %j", (mid, prices, used, microUsd, unpricedTokens) => {
  expect(open({ mid, prices }, both).forRole("writer", "mid").cost(used)).toEqual({
    microUsd,
    unpricedTokens,
  });
});
