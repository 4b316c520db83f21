import { afterEach, describe, expect, it, vi } from "vitest";
import { saying } from "../support/text.js";
import { z } from "zod";
import { fits, nothing } from "../../src/core/kernel/spend.js";
import type { Turn } from "../../src/models/model.js";
import { promptTokensOf } from "../../src/models/prompt-size.js";
import type { VendorAnswer, VendorCall } from "../../src/playground/vendors/call.js";
import {
  adapters,
  ask,
  KEY,
  label,
  modelAt,
  output,
  plan,
  request,
  toolLoop,
  tools,
  user,
  vendor,
} from "./setup.js";

const unbilled = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
const long = "A long shared passage. ".repeat(400);
const toolCalls = [
  { name: "read", input: { path: "notes 🙂.md" } },
  { name: "list", input: {} },
];
const working = ({ turns }: VendorCall): VendorAnswer =>
  turns.at(-1)?.from === "tools" ? { text: JSON.stringify(plan) } : { text: "Looking.", toolCalls };

afterEach(() => vi.unstubAllEnvs());

describe.each(adapters)("$name", ({ name, keySetting }) => {
  it("sends one labelled request, and reports the answer and the vendor's usage", async () => {
    const server = await vendor(() => ({ text: "Hi 🙂\nthere" }));
    const reply = await ask(modelAt(server.url, name));
    expect(server.requests).toMatchObject([
      { call: { label, system: "Be brief.", prompt: "Hello", maxOutputTokens: 1000 } },
    ]);
    expect(reply).toMatchObject({
      ok: true,
      turn: { text: "Hi 🙂\nthere" },
      usage: server.requests[0]?.usage,
    });
  });

  it("runs a tool loop to a structured answer, reading the first turn from the cache", async () => {
    const server = await vendor(working);
    const { first, second } = await toolLoop(modelAt(server.url, name), { output, turns: [user(long)] });
    expect(first.turn.toolCalls.map((call) => ({ name: call.name, input: JSON.parse(call.input) }))).toEqual(
      toolCalls,
    );
    expect(second).toMatchObject({
      ok: true,
      turn: { text: JSON.stringify(plan) },
      usage: server.requests[1]?.usage,
    });
    expect(second.usage?.cacheReadTokens).toBeGreaterThan(2000);
    const call = server.requests[1]?.call;
    expect(JSON.stringify([call?.schema, call?.system])).toContain("The judgement");
  });

  it("caches a stable prefix between calls that differ after it, and pays to cache no more", async () => {
    const server = await vendor(() => ({ text: "ok" }));
    const model = modelAt(server.url, name);
    const stable = Array.from({ length: 6 }, () => ({ type: "text" as const, text: long, stable: true }));
    await ask(model, { turns: [{ from: "user", parts: stable }, user("one")] });
    const { usage } = await ask(model, { turns: [{ from: "user", parts: stable }, user("two")] });
    expect(usage?.cacheReadTokens).toBeGreaterThan(13_000);
    expect(usage?.cacheWriteTokens).toBe(0);
  });

  it.each(adapters)("carries on a transcript that $name began", async (other) => {
    const server = await vendor(working);
    const { turns } = await toolLoop(modelAt(server.url, `${other.name}-older`));
    expect(await ask(modelAt(server.url, name), { tools, turns })).toMatchObject({ ok: true });
  });

  it("sends an empty answer back for repair", async () => {
    const model = modelAt((await vendor(() => ({ text: "" }))).url, name);
    const first = await ask(model);
    const turns = [user("Hello"), ...(first.ok ? [first.turn] : []), user("Again")];
    expect([first.ok, (await ask(model, { turns })).ok]).toEqual([true, true]);
  });

  it("sends images, and bounds the cost of a call that uses all its room", async () => {
    const server = await vendor(() => ({ fault: "cutOff" }));
    const model = modelAt(server.url, name);
    const image = { type: "image" as const, mediaType: "image/png", base64: "AAAA".repeat(250_000) };
    const changes = {
      tools,
      output,
      turns: [{ from: "user", parts: [image] }, user("漢".repeat(9000))] as Turn[],
    };
    await ask(model, changes);
    expect(server.requests[0]?.call?.turns[0]).toEqual({ from: "user", parts: [image] });
    const worst = model.quote(request(changes)).worstCase(1000);
    expect(
      fits(model.cost({ ...unbilled, cacheWriteTokens: 27_000 + 5_000, outputTokens: 1000 }), worst),
    ).toBe(true);
    expect(fits(worst, model.cost({ ...unbilled, cacheWriteTokens: 60_000, outputTokens: 1000 }))).toBe(true);
  });

  const billed = expect.objectContaining({ outputTokens: expect.any(Number) });
  it.each<[VendorAnswer, object, RegExp, unknown]>([
    [
      { fault: "http", status: 429, retryAfterSeconds: 7 },
      { kind: "passing", retryAfterMs: 7000 },
      /rate/,
      unbilled,
    ],
    [{ fault: "http", status: 529 }, { kind: "passing", retryAfterMs: null }, /overloaded/, unbilled],
    [{ fault: "http", status: 504 }, { kind: "passing", outage: true }, /504/, unbilled],
    [{ fault: "http", status: 404 }, { kind: "lasting" }, /model's name and \w+_BASE_URL/, unbilled],
    [{ fault: "http", status: 307 }, { kind: "lasting" }, /redirect/, unbilled],
    [
      { fault: "http", status: 400, message: `Bad ${KEY}.` },
      { kind: "lasting" },
      /\(Bad \[key\]\)/,
      unbilled,
    ],
    [{ fault: "spendCap" }, { kind: "lasting" }, /spend cap/, unbilled],
    [{ fault: "cutOff", text: '{"ver' }, { kind: "cutOff" }, /room/, billed],
    [{ fault: "refusal" }, { kind: "lasting" }, /refused/, billed],
    [{ fault: "dropped", text: "Half of it" }, { kind: "passing" }, /broke off/, null],
    [{ fault: "overloaded", text: "Half" }, { kind: "passing" }, /overloaded/i, null],
  ])("classifies %j without retrying", async (answer, fault, cause, usage) => {
    const server = await vendor(() => answer);
    const reply = await ask(modelAt(server.url, name), { output });
    expect(reply).toMatchObject({
      ok: false,
      fault: { ...fault, cause: saying(cause) },
      usage,
    });
    expect(server.requests).toHaveLength(1);
  });

  it.each([
    [{ idleSeconds: 0.05 }, /sent nothing/],
    [{ totalSeconds: 0.05 }, /did not finish/],
  ])("ends a hang at %j", async (settings, cause) => {
    const server = await vendor(() => ({ fault: "hang" }));
    const fault = { kind: "passing", cause: saying(cause) };
    expect(await ask(modelAt(server.url, name, settings))).toMatchObject({ fault, usage: null });
  });

  it("stops when its caller aborts, and then sends nothing", async () => {
    const caller = new AbortController();
    const server = await vendor(() => {
      caller.abort();
      return { fault: "hang" };
    });
    const model = modelAt(server.url, name);
    expect(await model.call(request(), caller.signal)).toMatchObject({ ok: false, usage: null });
    expect(await model.call(request(), caller.signal)).toMatchObject({ ok: false, usage: unbilled });
    expect(server.requests).toHaveLength(1);
  });

  it("names the setting of a bad key, never the key", async () => {
    const server = await vendor(() => ({}), { apiKey: "another" });
    const fault = { kind: "lasting", cause: saying(`${name} rejected the key; check ${keySetting}.`) };
    expect(await ask(modelAt(server.url, name))).toEqual({
      ok: false,
      tooLong: false,
      fault,
      text: "",
      usage: unbilled,
      cost: nothing,
    });
  });

  it("reserves by the vendor's count of what was sent before, and still bounds the bill", async () => {
    const server = await vendor(working);
    const model = modelAt(server.url, name);
    const { turns, second } = await toolLoop(model, { turns: [user(long.repeat(20))] });
    const worst = model.quote(request({ tools, turns })).worstCase(1000);
    const tokens = promptTokensOf(second.usage!);
    const dearest = (cacheWriteTokens: number) =>
      model.cost({ ...unbilled, cacheWriteTokens, outputTokens: 1000 });
    expect([fits(dearest(tokens), worst), fits(worst, dearest(tokens * 1.1))]).toEqual([true, true]);
  });

  it("fits its allowance for output to a reservation", () => {
    const quote = modelAt("http://127.0.0.1", name).quote(request({ maxOutputTokens: 64_000 }));
    const within = (tokens: number) => quote.outputWithin(quote.worstCase(tokens));
    expect([within(8000), within(12_345), within(99_000)]).toEqual([8000, 12_345, 64_000]);
  });

  it("charges a call that broke off no less than its bill, and far less than its worst case", async () => {
    // The charge follows the time that a call ran, and no model writes its words in no time at all.
    const server = await vendor(() => ({ fault: "dropped", text: "Half of it", delayMs: 100 }));
    const model = modelAt(server.url, name);
    const changes = { turns: [user(long)], maxOutputTokens: 64_000 };
    const { cost } = await ask(model, changes);
    expect(fits(model.cost(server.requests[0]!.usage!), cost)).toBe(true);
    expect(fits(cost, model.quote(request(changes)).worstCase(32_000))).toBe(true);
  });

  it.each([
    ["max_tokens: 64000 > 8192, which is the maximum allowed for model-4-20250101", 8192],
    ["Invalid max_tokens value, the valid range of max_tokens is [1, 16,384]", 16_384],
    ["max_output_tokens is too large", 32_000],
  ])("asks for less after %j", async (message, cap) => {
    const server = await vendor(({ maxOutputTokens }) =>
      maxOutputTokens > cap ? { fault: "http", status: 400, message } : { text: "ok" },
    );
    const model = modelAt(server.url, name);
    expect(await ask(model, { maxOutputTokens: 64_000 })).toMatchObject({ fault: { retryAfterMs: 0 } });
    await ask(model, { maxOutputTokens: 64_000 });
    expect(server.requests[1]?.call?.maxOutputTokens).toBe(cap);
  });

  it("charges nothing for a server that is down", async () => {
    const server = await vendor(() => ({}));
    await server.close();
    const fault = { kind: "passing", cause: saying(/could not be reached.*_BASE_URL/) };
    expect(await ask(modelAt(server.url, name))).toMatchObject({ fault, usage: unbilled });
  });

  it("reports a schema that cannot be converted, and does not throw", async () => {
    const server = await vendor(() => ({}));
    const reply = await ask(modelAt(server.url, name), {
      output: { name: "a", schema: z.object({ at: z.date() }) },
    });
    expect(reply).toMatchObject({ fault: { kind: "lasting" }, usage: unbilled });
  });

  it("takes nothing from the process's environment", async () => {
    for (const variable of [
      "ANTHROPIC_AUTH_TOKEN",
      "OPENAI_ORG_ID",
      "OPENAI_PROJECT_ID",
      "OPENAI_ADMIN_KEY",
    ]) {
      vi.stubEnv(variable, "ambient");
    }
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "x-extra: ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-extra: ambient");
    const server = await vendor(() => ({ text: "ok" }));
    expect((await ask(modelAt(server.url, name))).ok).toBe(true);
    expect(JSON.stringify(server.requests)).not.toContain("ambient");
  });
});

describe("a compatible server", () => {
  const again = { fault: { kind: "passing", retryAfterMs: 0 }, usage: unbilled };

  it("that refuses schemas is asked again without one, even by calls in flight together", async () => {
    const server = await vendor(() => ({ text: "{}" }), { jsonSchema: "refused" });
    const model = modelAt(server.url, "compatible:local");
    expect(await Promise.all([ask(model, { output }), ask(model, { output })])).toMatchObject([again, again]);
    expect((await ask(model, { output })).ok).toBe(true);
    expect(server.requests[2]?.call?.system).toContain("needsWork");
  });

  it("is sent a schema once, and in the text too only after it has ignored one", async () => {
    const inText: boolean[] = [];
    const server = await vendor(({ system }) => {
      inText.push(system.includes("The judgement"));
      return { text: inText.length === 1 ? JSON.stringify(plan) : "Sure!" };
    });
    const model = modelAt(server.url, "compatible:local");
    for (let i = 0; i < 3; i++) await ask(model, { output });
    expect(inText).toEqual([false, false, true]);
  });

  it("that keeps complaining of the schema gives a lasting fault", async () => {
    const server = await vendor(() => ({ fault: "http", status: 400, message: "Bad schema" }));
    const model = modelAt(server.url, "compatible:local");
    expect(await ask(model, { output })).toMatchObject(again);
    expect(await ask(model, { output })).toMatchObject({ fault: { kind: "lasting" } });
  });

  it("that refuses max_tokens gets the cap under its newer name", async () => {
    const server = await vendor(() => ({ text: "ok" }));
    const model = modelAt(server.url, "compatible:gpt-6-luna");
    expect([await ask(model), await ask(model)]).toMatchObject([again, { ok: true }]);
    expect(server.requests[1]?.call?.maxOutputTokens).toBe(1000);
  });
});

describe("a schema that Anthropic finds too complex", () => {
  const message = "The compiled grammar is too large, which would cause performance issues.";
  const name = "anthropic:claude-opus-5-5";

  it("goes as text, for that shape alone, and the conversation stays so after a restart", async () => {
    const server = await vendor((call) =>
      call.schema && call.toolNames.length > 0 ? { fault: "http", status: 400, message } : working(call),
    );
    const model = modelAt(server.url, name);
    expect(await ask(model, { tools, output })).toMatchObject({
      fault: { kind: "passing", retryAfterMs: 0 },
    });
    const { turns, second } = await toolLoop(model, { output });
    expect(second.ok).toBe(true);
    expect(server.requests[1]?.call?.system).toContain("The judgement");
    expect(JSON.stringify(server.requests[1]?.body)).not.toContain('"strict":true');
    expect((await ask(modelAt(server.url, name), { tools, output, turns })).ok).toBe(true);
    await ask(model, { output });
    expect(server.requests.at(-1)?.call?.schema).not.toBeNull();
  });

  it("goes to a person if the complaint outlasts that", async () => {
    const model = modelAt((await vendor(() => ({ fault: "http", status: 400, message }))).url, name);
    await ask(model, { output });
    expect(await ask(model, { output })).toMatchObject({ fault: { kind: "lasting" } });
  });
});

it("asks Responses for encrypted reasoning, as Azure needs, unless the model has none", async () => {
  const message = "Encrypted content is not supported with this model.";
  const server = await vendor(() => ({ fault: "http", status: 400, message }));
  const model = modelAt(server.url, "openai:gpt-5.5");
  expect([await ask(model), await ask(model)]).toMatchObject([
    { fault: { kind: "passing" } },
    { fault: { kind: "lasting" } },
  ]);
  expect(server.requests.map(({ body }) => (body as { include?: string[] }).include)).toEqual([
    ["reasoning.encrypted_content"],
    undefined,
  ]);
});

it("sends no cache marks to an OpenAI model from before them", async () => {
  const server = await vendor(() => ({ text: "ok" }));
  expect((await ask(modelAt(server.url, "openai:gpt-5.5"))).ok).toBe(true);
});

describe("a model's window", () => {
  it("comes from the settings, else from the catalog, else is unknown", () => {
    const windowOf = (name: string, settings = {}) =>
      modelAt("http://127.0.0.1", name, settings).windowTokens;
    expect(windowOf("compatible:local", { windows: { "compatible:local": 32_768 } })).toBe(32_768);
    expect(windowOf("anthropic:claude-sonnet-5-5")).toBe(1_000_000);
    expect(windowOf("compatible:local")).toBeNull();
  });

  it.each([
    ["anthropic:claude-sonnet-5-5", 400, "prompt is too long: 1000001 tokens > 1000000 maximum", true],
    ["openai:gpt-6.2-sol", 400, "Your input exceeds the context window of this model.", true],
    ["compatible:local", 400, "This model's maximum context length is 32768 tokens.", true],
    ["compatible:local", 500, "the request exceeds the available context size", true],
    ["compatible:local", 413, "Payload Too Large", true],
    ["compatible:local", 429, "Input token count per minute exceeded", false],
    ["compatible:local", 400, "Unknown parameter", false],
  ])("is known to be overrun or not when %s answers %i %j", async (name, status, message, tooLong) => {
    const server = await vendor(() => ({ fault: "http", status, message }));
    expect(await ask(modelAt(server.url, name))).toMatchObject({ ok: false, tooLong });
  });
});
