import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, type TestContext, test } from "vitest";
import type { Usage } from "../../src/models/model.js";
import type { VendorAnswer } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { type CardKind, kindOf } from "../support/cards.js";
import { nodeAndGitOnly, type protocols, startTiller, unpaced, until } from "../support/tiller.js";
import { type Call, faultless, plan, type Script, step, tool } from "./scripted-model.js";

/** The vendors' list prices for input, output and cache reads, kept apart from Tiller's own table. */
const rates: Record<string, [number, number, number]> = {
  "claude-opus-5-5": [4, 20, 0.2],
  "claude-sonnet-5-5": [2, 10, 0.2],
  "claude-haiku-5-5": [0.1, 0.5, 0.01],
  "gpt-6.3-astra": [8, 40, 0.4],
  "gpt-6.2-sol": [2, 10, 0.1],
  "gpt-6-luna": [0.1, 0.5, 0.01],
};

function dollars(model: string, usage: Usage) {
  const [input, output, read] = rates[model]!;
  const prompt = (usage.inputTokens + 1.25 * usage.cacheWriteTokens) * input + usage.cacheReadTokens * read;
  return (prompt + usage.outputTokens * output) / 1e6;
}

/** One task on the default models, against a vendor that keeps its own account. */
async function billedTask(script: Script, protocol: keyof typeof protocols = "messages", config = {}) {
  const calls: Call[] = [];
  const vendor = await startVendorServer({
    async answer(sent) {
      const nth = calls.filter(({ role }) => role === sent.label!.role).length + 1;
      const call = { ...sent, ...sent.label!, nth };
      calls.push(call);
      const answer = (await script[call.role]?.(call)) ?? faultless(call);
      // Every answer is reasoned over first.
      return "fault" in answer ? answer : { usage: { outputTokens: 3000 }, ...answer };
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({
    vendor: vendor.url,
    protocol,
    config,
    env: { ...unpaced, PATH: nodeAndGitOnly() },
  });
  const thread = await tiller.command("Write the desk rules.");
  await thread.click("choose:approve");
  const count = (kind: CardKind) => thread.messages().filter((message) => kindOf(message) === kind).length;

  /** Accepts the result, which must have come with no other card, and compares the charge with the bill. */
  async function settle({ annotate }: TestContext) {
    await thread.click("choose:accept");
    await thread.ended();
    const charge = Number(/Spent \$([\d.]+) of/.exec(thread.text())![1]);
    const bill = vendor.requests.reduce(
      (sum, { call, usage }) => sum + (usage ? dollars(call!.model, usage) : 0),
      0,
    );
    await annotate(
      `Charged $${charge} against $${bill.toFixed(3)}: ${(charge / bill).toFixed(2)} times the bill`,
    );
    expect([count("budget"), count("fault")]).toEqual([0, 0]);
    // The card rounds to a cent.
    expect(charge).toBeGreaterThan(bill - 0.01);
    expect(charge).toBeLessThan(1.25 * bill);
    return bill;
  }
  return { tiller, thread, vendor, calls, count, settle };
}

/** A round that writes 12 KB of notes in each of its first turns. */
const longRound =
  (turns: number) =>
  (call: Call): VendorAnswer | undefined =>
    call.turn > turns
      ? undefined
      : tool("write", {
          path: `${call.step}.md`,
          content: `Note ${call.turn}. Clear your desk.\n`.repeat(480),
        });

const badGateway: VendorAnswer = { fault: "http", status: 502, retryAfterSeconds: 0 };
/** Only so that the test need not wait a minute for the attempt after the notice. */
const impatient = { limits: { retryMinutes: 0.02 } };

test("eight 502s in a long round cost nothing", async (t) => {
  const writer = (call: Call) => (call.nth > 8 && call.nth <= 16 ? badGateway : longRound(9)(call));
  const { settle, count } = await billedTask({ writer }, "messages", impatient);
  await settle(t);
  expect(count("outage")).toBe(1);
});

test("a SIGTERM with three calls in flight is charged for what they had done", async (t) => {
  const stalled: Call[] = [];
  const { tiller, vendor, settle } = await billedTask({
    "navigator-plan": () => plan(["rules", "notice", "guide"].map((id) => step(id))),
    writer(call) {
      if (call.turn !== 5 || stalled.some((other) => other.step === call.step)) return longRound(5)(call);
      stalled.push(call);
      // The vendor bills the prompt, and the little that the model had written.
      return { delayMs: 600_000, usage: { outputTokens: 50 } };
    },
  });
  await until(() =>
    expect(vendor.requests.filter(({ usage }) => usage?.outputTokens === 50)).toHaveLength(3),
  );
  await tiller.process.kill("SIGTERM");
  await tiller.crash();
  await settle(t);
});

test("a long one-step task on OpenAI fits its $5", async (t) => {
  const { settle, calls } = await billedTask({ writer: longRound(25) }, "responses");
  await settle(t);
  expect(Math.min(...calls.map(({ maxOutputTokens }) => maxOutputTokens))).toBeGreaterThanOrEqual(25_000);
});

test("a task on OpenAI that needs more asks only once 80% is spent", async () => {
  const costly = (call: Call) => ({ ...longRound(80)(call), usage: { outputTokens: 8000 } });
  const { thread } = await billedTask({ writer: costly }, "responses");
  await thread.posted("budget");
  const spent = Number(/Spent: \$([\d.]+) of \$5\.00/.exec(thread.text())![1]);
  expect([spent >= 4, spent <= 5]).toEqual([true, true]);
});

test("a vendor that is down is one notice, and work resumes when it is back", async (t) => {
  let isDown = true;
  const { thread, calls, count, settle } = await billedTask(
    {
      "navigator-plan": () => plan(["rules", "notice"].map((id) => step(id))),
      writer: () => (isDown ? { ...badGateway, status: 503 } : undefined),
    },
    "messages",
    impatient,
  );
  await thread.posted("outage");
  await until(() => expect(calls.filter(({ role }) => role === "writer").length).toBeGreaterThan(18));
  isDown = false;
  await settle(t);
  expect(count("outage")).toBe(1);
});

test("embedding calls are charged to the task that needs them", async () => {
  let embedded = 0;
  async function embed(request: IncomingMessage, response: ServerResponse) {
    const { input } = (await json(request)) as { input: string[] };
    embedded += input.length;
    const data = input.map((_, index) => ({ index, embedding: [1, 0] }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ data, usage: { prompt_tokens: 10 * input.length } }));
  }
  const embedder = createServer((request, response) => void embed(request, response));
  await once(embedder.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => embedder.close().closeAllConnections());
  const free = { input: 0, output: 0 };
  const models = {
    mid: "anthropic:free",
    strong: "anthropic:free",
    light: "anthropic:free",
    embedding: "local:dear",
    providers: { local: { baseUrl: `http://127.0.0.1:${(embedder.address() as AddressInfo).port}/v1` } },
    prices: { "anthropic:free": free, "local:dear": { input: 1000, output: 0 } },
  };
  const script: Script = {
    writer: ({ turn }) => (turn === 1 ? tool("search_lessons", { query: "seating" }) : undefined),
  };
  const { tiller, thread, calls } = await billedTask(script, "messages", { models });
  await thread.click("choose:requestChanges");
  await until(() => expect(tiller.slack.modal()).toBeDefined());
  await tiller.slack.submit({ reason: "Contractors are not covered" });
  await thread.click("task:cancelled");
  await until(async () => {
    await tiller.slack.command({ text: "lessons" });
    expect(JSON.stringify(tiller.slack.ephemerals())).toContain("Contractors");
  });

  const second = await tiller.command("Plan the seating.");
  await second.click("choose:approve");
  await second.card("choose:accept");
  // It shares no word with the request.
  expect(calls.findLast(({ role }) => role === "navigator-intake")?.prompt).toContain("Contractors");
  expect(embedded).toBeGreaterThan(2);
  await second.shows(new RegExp(`Spent \\$${(embedded / 100).toFixed(2)} of`));
});
