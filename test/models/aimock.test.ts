import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { openCatalog } from "../../src/models/catalog.js";
import { adapters, ask, modelAt, output, plan, toolLoop, user } from "./setup.js";

// A mock written by others, so that the adapters and the stand-in cannot share a mistake about the wire.
const mock = new LLMock({ port: 0, host: "127.0.0.1" });

beforeAll(async () => {
  mock.on({ userMessage: "work", hasToolResult: true }, { content: JSON.stringify(plan) });
  mock.onMessage("work", { toolCalls: [{ name: "read", arguments: '{"path":"a.md"}' }] });
  mock.onMessage("ramble", { content: "And so", finishReason: "length" });
  mock.onMessage("busy", { error: { message: "Slow down", type: "rate_limit_error" }, status: 429 });
  await mock.start();
});
afterAll(() => mock.stop());

describe.each(adapters)("$name against aimock", ({ name }) => {
  it("runs a tool loop to a structured answer", async () => {
    const { first, second } = await toolLoop(modelAt(mock.url, name), { output, turns: [user("work")] });
    expect(first.turn.toolCalls).toMatchObject([{ name: "read", input: '{"path":"a.md"}' }]);
    expect(second).toMatchObject({ ok: true, turn: { text: JSON.stringify(plan) } });
  });

  it("sees a cut-off and a rate limit", async () => {
    const model = modelAt(mock.url, name);
    expect(await ask(model, { turns: [user("ramble")] })).toMatchObject({
      fault: { kind: "cutOff" },
      text: "And so",
    });
    expect(await ask(model, { turns: [user("busy")] })).toMatchObject({ fault: { kind: "passing" } });
  });
});

it("embeds texts in order", async () => {
  const settings = { embedding: "local:embed", providers: { local: { baseUrl: `${mock.url}/v1` } } };
  const { embedder } = openCatalog(settings, { TILLER_MODEL: "local:chat" });
  const made = await embedder!.embed(["a", "b", "a"], new AbortController().signal);
  const [a, b, again] = made.ok ? made.vectors : [];
  expect(a).toEqual(again);
  expect(a).not.toEqual(b);
});
