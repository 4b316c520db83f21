import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { type Call, faultless } from "../journeys/scripted-model.js";
import { actionsOf, kindOf } from "../support/cards.js";
import { temporaryFolder } from "../support/store.js";
import {
  nodeAndGitOnly,
  projectRoot,
  startTiller,
  type threadOf,
  unpaced,
  until,
} from "../support/tiller.js";
import { startLlama } from "./llama.js";

const windowTokens = 8192;
const outputTokens = 500;
const budgetUsd = 0.5;
const stops: (() => void)[] = [];
let [chatUrl, embeddingUrl] = ["", ""];

beforeAll(async () => {
  const atEnd = (stop: () => void) => void stops.push(stop);
  const sampling = ["--seed", "1", "--temp", "0.3", "--repeat-penalty", "1.1"];
  chatUrl = await startLlama("CHAT_GGUF", ["-c", `${windowTokens}`, "--jinja", ...sampling], atEnd);
  embeddingUrl = await startLlama("EMBEDDING_GGUF", ["--embeddings"], atEnd);
});
afterAll(() => stops.forEach((stop) => stop()));

/** Every role as it is, but for a small cap on its output. */
function briefPrompts() {
  const folder = temporaryFolder();
  for (const file of readdirSync(join(projectRoot, "prompts"))) {
    if (file.endsWith(".md") && !["common.md", "answer-format.md", "README.md"].includes(file))
      writeFileSync(join(folder, file), `---\noutputTokens: ${outputTokens}\n---\n`);
  }
  return folder;
}

/** A small model seldom gets past intake, so a script plays the roles before the one under trial. */
async function tillerWith(provider: string, realRoles: string[]) {
  const calls: Call[] = [];
  const scripted = await startVendorServer({
    answer: (sent) => faultless(calls[calls.push({ ...sent, ...sent.label!, nth: 1 }) - 1]!),
  });
  onTestFinished(() => scripted.close());
  const real = `${provider}:small`;
  const price = { input: 8, output: 40 };
  const models = {
    ...Object.fromEntries(["strong", "mid", "light"].map((tier) => [tier, "script:m"])),
    roles: Object.fromEntries(realRoles.map((role) => [role, real])),
    providers: {
      script: { baseUrl: `${scripted.url}/v1`, apiKeyEnv: "OPENAI_API_KEY" },
      llama: { baseUrl: `${chatUrl}/v1`, callsAtOnce: 1 },
      vectors: { baseUrl: `${embeddingUrl}/v1` },
    },
    embedding: "vectors:small",
    prices: { [real]: price, "vectors:small": price, "script:m": { input: 0, output: 0 } },
    idleSeconds: 300,
  };
  const limits = { budgetCeilingUsd: budgetUsd, roundsPerStep: 1, turnsPerRound: 4, attemptsPerCall: 2 };
  const tiller = await startTiller({
    vendor: chatUrl,
    config: { models, limits, prompts: briefPrompts() },
    env: { ...unpaced, PATH: nodeAndGitOnly(), OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${chatUrl}/v1` },
  });
  return { tiller, calls };
}

/** Approves what is planned until the task waits for anything else, checks its thread, and gives what it spent. */
async function runToCard(provider: string, realRoles: string[]) {
  const { tiller } = await tillerWith(provider, realRoles);
  const thread = await tiller.command("Write the desk rules.");
  if (!realRoles.includes("navigator")) await thread.click("choose:approve");
  const card = await waitingCard(thread, realRoles.includes("navigator") ? null : "plan");
  console.log(`${provider}, ${realRoles.join(" and ")}: ends on a ${kindOf(card)} card\n\n${thread.text()}`);

  const hasFile = thread.messages().some(({ files = [] }) => files.length > 0);
  expect(hasFile || !actionsOf(card).includes("choose:accept")).toBe(true);
  await thread.click("task:cancelled");
  await thread.ended();
  // Each of these would be a fault of Tiller's own, or of the protocol, and not a poor answer.
  expect(thread.text()).not.toMatch(
    /rejected the request|could not be built|not Chat Completions|drops the rest/,
  );
  expect(tiller.process.seen.stdout + tiller.process.seen.stderr).not.toMatch(/failed unexpectedly/);
  return Number(/Spent <?\$([\d.]+) of/.exec(thread.text())![1]);
}

function waitingCard(thread: ReturnType<typeof threadOf>, except: string | null) {
  const find = () =>
    thread
      .messages()
      .find((card) => kindOf(card) !== except && actionsOf(card).some((id) => id.startsWith("choose:")));
  return vi.waitUntil(find, { timeout: 1_500_000, interval: 500 });
}

test("a real embedding model finds a lesson that shares no word with the request", async () => {
  const { tiller, calls } = await tillerWith("llama", []);
  const { slack } = tiller;
  const first = await tiller.command("Write the desk rules.");
  await first.click("choose:reject");
  await until(() => expect(slack.modal()).toBeDefined());
  await slack.submit({ reason: "Contractors get no paid vacation days" });
  await first.click("task:cancelled");
  await until(async () => {
    await slack.command({ text: "lessons" });
    expect(JSON.stringify(slack.ephemerals())).toContain("Contractors");
  });

  async function isRecalledFor(request: string) {
    await (await tiller.command(request)).card("choose:approve");
    return calls.findLast(({ role }) => role === "navigator-intake")!.prompt.includes("Contractors");
  }
  expect(await isRecalledFor("Holiday leave entitlement of freelancers")).toBe(true);
  expect(await isRecalledFor("Speed up slow database queries")).toBe(false);
});

const providers = { "Chat Completions": "llama", Responses: "openai", Messages: "anthropic" };

// By role first, so that the server can reuse the start of each prompt.
describe.each(["writer", "navigator", "reviewer"])(
  "a task with a real %s ends on a card, within budget",
  (role) => {
    test.each(Object.entries(providers))("over %s", async (_, provider) => {
      const spent = await runToCard(provider, [role]);
      expect([spent > 0, spent <= budgetUsd]).toEqual([true, true]);
    });
  },
);
