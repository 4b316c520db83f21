import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { saying } from "../support/text.js";
import { adapters, ask, modelAt, user } from "./setup.js";

async function serverSending(body: string, { stall = false, heard = [] as string[] } = {}) {
  const server = createServer((request, response) => {
    void readText(request).then((sent) => {
      heard.push(sent);
      response.writeHead(200, { "content-type": "text/event-stream" }).write(body);
      if (!stall) response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const stream = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

it.each(adapters)("$name ends a stream that stalls", async ({ name }) => {
  const model = modelAt(await serverSending(": open\n\n", { stall: true }), name, { idleSeconds: 0.2 });
  expect(await ask(model)).toMatchObject({
    fault: { kind: "passing", cause: saying(/sent nothing/) },
  });
});

it.each(adapters)("$name does not take a web page for an answer", async ({ name }) => {
  expect(await ask(modelAt(await serverSending("<html></html>"), name))).toMatchObject({
    ok: false,
    usage: null,
  });
});

it("keeps a Responses model's commentary out of its final answer", async () => {
  const message = (phase: string, text: string) => ({
    type: "message",
    role: "assistant",
    phase,
    content: [{ type: "output_text", text }],
  });
  const response = {
    status: "completed",
    output: [message("commentary", "Hm."), message("final_answer", "{}")],
  };
  const url = await serverSending(stream({ type: "response.completed", response }));
  expect(await ask(modelAt(url, "openai:gpt-6.2-sol"))).toMatchObject({ turn: { text: "{}" } });
});

it("reads Chat tool calls that share an index, and takes a count of zero for unknown", async () => {
  const call = (id: string) => ({
    choices: [{ delta: { tool_calls: [{ index: 0, id, function: { name: "list" } }] } }],
  });
  const end = { choices: [{ finish_reason: "stop" }], usage: { prompt_tokens: 0, completion_tokens: 0 } };
  const reply = await ask(
    modelAt(await serverSending(stream(call("a"), call("b"), end)), "compatible:local"),
  );
  const toolCalls = ["a", "b"].map((id) => ({ id, name: "list", input: "{}" }));
  expect(reply).toMatchObject({ ok: true, turn: { toolCalls }, usage: null });
});

it("counts reasoning that a Chat server puts only in the total", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 915 };
  const url = await serverSending(stream({ choices: [{ finish_reason: "stop" }], usage }));
  expect(await ask(modelAt(url, "compatible:local"))).toMatchObject({ usage: { outputTokens: 905 } });
});

it("sends a Chat server no arguments that are not JSON, since it parses them for its template", async () => {
  const heard: string[] = [];
  const toolCalls = [{ id: "a", name: "read", input: '{"path": "a' }];
  await ask(modelAt(await serverSending("", { heard }), "compatible:local"), {
    turns: [user("Hello"), { from: "model", text: "", toolCalls, raw: null }],
  });
  expect(JSON.parse(heard[0]).messages[2].tool_calls[0].function.arguments).toBe("{}");
});

it.each(adapters)("$name sends no half of an emoji, which vendors refuse", async ({ name }) => {
  const heard: string[] = [];
  const half = "cut 😀".slice(0, -1);
  await ask(modelAt(await serverSending("", { heard }), name), {
    turns: [user(half), { from: "tools", results: [{ id: "a", output: half, failed: false }] }],
  });
  expect(heard[0].match(/cut ./g)).toEqual(["cut \ufffd", "cut \ufffd"]);
});

it.each(adapters)("$name charges nothing for a failed TLS handshake, and names it", async ({ name }) => {
  const url = (await serverSending("")).replace("http:", "https:");
  expect(await ask(modelAt(url, name))).toMatchObject({
    fault: { cause: saying(/could not be reached \(ERR_SSL.*_BASE_URL/) },
    usage: { inputTokens: 0, outputTokens: 0 },
  });
});
