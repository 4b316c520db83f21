import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { withoutThinking } from "../../src/models/thinking.js";
import { saying } from "../support/text.js";
import { ask, modelAt, request, toolLoop, tools, user } from "./setup.js";

type Sent = { messages: Record<string, unknown>[] };
type Script = (sent: Sent, nth: number) => object[] | string | Promise<object[]>;

/** A Chat Completions server that streams these chunks, or refuses with this complaint. */
async function server(script: Script, { name = "compatible:local", window = 0 } = {}) {
  const heard: Sent[] = [];
  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.url === "/api/ps")
      return void response.end(JSON.stringify({ models: [{ name: "m:latest", context_length: window }] }));
    const sent = (await json(incoming)) as Sent;
    const chunks = await script(sent, heard.push(sent));
    if (typeof chunks === "string")
      return void response.writeHead(400).end(JSON.stringify({ error: { message: chunks } }));
    response.end(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(""));
  }
  const http = createServer((incoming, response) => void serve(incoming, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return { heard, model: modelAt(url, name, { providers: { ollama: { baseUrl: `${url}/v1` } } }) };
}

const delta = (fields: object) => ({ choices: [{ delta: fields }] });
const piece = (name: string | undefined, input: unknown, more = {}) =>
  delta({ tool_calls: [{ index: 0, id: "", function: { name, arguments: input }, ...more }] });
const end = (prompt_tokens = 10, finish_reason = "stop") => ({
  choices: [{ finish_reason }],
  usage: { prompt_tokens, completion_tokens: 5 },
});

describe("tool calls", () => {
  const [a, b] = ['{"path":"a"}', '{"path":"b"}'];
  it.each([
    ["with an object for arguments", [piece("read", { path: "a" })], [a]],
    ["whole, at one index and with no ids", [piece("read", a), piece("read", b)], [a, b]],
    ["with one id for both", [piece("read", a, { id: "x" }), piece("read", b, { id: "x" })], [a, b]],
    [
      "with the name in every piece",
      [piece("read", '{"path":'), piece("read", '"a"}'), piece("read", "")],
      [a],
    ],
    [
      "in pieces, at one index and with no ids",
      [a, b].flatMap((input) => [
        piece("read", ""),
        piece(undefined, input.slice(0, 4)),
        piece(undefined, input.slice(4)),
      ]),
      [a, b],
    ],
  ])("are read %s", async (_, chunks, inputs) => {
    const { first } = await toolLoop((await server(() => [...chunks, end()])).model);
    expect(first.turn.toolCalls).toMatchObject(inputs.map((input) => ({ name: "read", input })));
    expect(new Set(first.turn.toolCalls.map(({ id }) => id)).size).toBe(inputs.length);
  });
});

describe("a server's own fields", () => {
  const extra_content = { google: { thought_signature: "c2ln" } };
  const thought = { type: "reasoning.text", index: 0, format: "v1" };
  const sealed = { type: "reasoning.encrypted", index: 0, data: "abc" };
  const chunks = [
    delta({ reasoning_content: "", reasoning: "Let ", reasoning_details: [{ ...thought, text: "Let " }] }),
    delta({ reasoning_content: null, reasoning: "me.", reasoning_details: [{ ...thought, text: "me." }] }),
    delta({ reasoning_details: [{ ...thought, signature: "s" }, sealed] }),
    piece("list", "{}", { id: "a", extra_content }),
    end(),
  ];

  it("go back with the turn", async () => {
    const { model, heard } = await server(() => chunks);
    await toolLoop(model);
    expect(heard[1]?.messages[2]).toEqual({
      role: "assistant",
      content: "",
      reasoning_content: "",
      reasoning: "Let me.",
      reasoning_details: [{ ...thought, text: "Let me.", signature: "s" }, sealed],
      tool_calls: [{ id: "a", type: "function", function: { name: "list", arguments: "{}" }, extra_content }],
    });
  });

  it("are left out once it refuses one", async () => {
    const { model, heard } = await server(({ messages }) =>
      messages[2]?.reasoning ? "property 'reasoning' is unsupported" : chunks,
    );
    const { turns, second } = await toolLoop(model);
    expect(second).toMatchObject({ fault: { kind: "passing", retryAfterMs: 0 } });
    expect((await ask(model, { tools, turns })).ok).toBe(true);
    expect(heard[2]?.messages[2]).toHaveProperty("reasoning_details");
  });
});

describe("reasoning in the text", () => {
  it("is no part of the answer, and goes back to the model", async () => {
    const { model, heard } = await server(() => [
      ...["<th", "ink>Hm.</think>\n", "Looking."].map((content) => delta({ content })),
      piece("list", "{}"),
      end(),
    ]);
    expect((await toolLoop(model)).first.turn.text).toBe("Looking.");
    expect(heard[1]?.messages[2]?.content).toBe("<think>Hm.</think>\nLooking.");
  });

  it.each([
    ["\n<think>a</think> <thought>b</thought>\n{}", "{}"],
    ["<think>never closed", ""],
    ["The template opened it.\n</think>\n\nYes.", "Yes."],
    ['{"tip": "<think>a</think>"}', '{"tip": "<think>a</think>"}'],
    ["End it so:\n```\n</think>\n```", "End it so:\n```\n</think>\n```"],
  ])("%j leaves %j", (text, answer) => expect(withoutThinking(text)).toBe(answer));
});

it.each([
  ["an unknown finish_reason", end(10, "insufficient_system_resource"), /insufficient_system_resource/],
  ["a chunk of another shape", delta({ content: 7 }), /not Chat Completions, at choices\[0\].delta.content/],
])("%s gives no answer", async (_, chunk, cause) => {
  const { model } = await server(() => [delta({ content: "Half" }), chunk]);
  expect(await ask(model)).toMatchObject({ ok: false, fault: { kind: "passing", cause: saying(cause) } });
});

describe("a prompt that the server cut", () => {
  const words = (count: number) => "word ".repeat(count);
  const cut = (fitsTokens: number) => ({
    ok: false,
    tooLong: true,
    fitsTokens,
    fault: { cause: saying(/OLLAMA_CONTEXT_LENGTH.*models\.windows/) },
  });

  it("shows in a count that is too low for the text", async () => {
    const { model } = await server(() => [end(2050)]);
    expect(await ask(model, { turns: [user(words(5000))] })).toMatchObject(cut(2050));
    expect((await ask(model, { turns: [user(words(2000))] })).ok).toBe(true);
  });

  it("shows in a tool loop that has not grown", async () => {
    const { model } = await server((_, nth) => [piece("list", "{}"), end(nth === 1 ? 3900 : 3500)]);
    expect((await toolLoop(model, { turns: [user(words(3000))] })).second).toMatchObject(cut(3900));
  });

  it("shows in the window that Ollama reports, however little was dropped", async () => {
    const { model } = await server(() => [end(4000)], { name: "ollama:m", window: 4096 });
    expect(await ask(model, { turns: [user(words(4200))] })).toMatchObject(cut(4096));
  });
});

it("sends Ollama one call at a time, and a call that is stopped while it waits costs nothing", async () => {
  let [active, most] = [0, 0];
  const { model, heard } = await server(
    async () => {
      most = Math.max(most, ++active);
      await sleep(20);
      active--;
      return [end()];
    },
    { name: "ollama:m", window: 32_768 },
  );
  const caller = new AbortController();
  const replies = Promise.all([ask(model), model.call(request(), caller.signal), ask(model), ask(model)]);
  caller.abort();
  expect(await replies).toMatchObject([
    { ok: true },
    { cost: { unpricedTokens: 0 } },
    { ok: true },
    { ok: true },
  ]);
  expect([most, heard.length]).toEqual([1, 3]);
});
