import { costOf, knownPrices } from "../dist/models/prices.js";
import { startVendorServer } from "../dist/playground/vendors/server.js";
import { range, sum } from "./measure.js";
import { finish, json, passingReview, pathOf, prose, script } from "./script.js";

const rounds = 4;
const path = pathOf("frame", "s0");

/** Twenty passages of 150 tokens. Each round after the first replaces three of them, which is 15%. */
const passage = (i, round) => prose(`passage ${i}${i < 3 * (round - 1) ? ", revised," : ""}`, 150);
const artifact = (round) =>
  range(20)
    .map((i) => passage(i, round))
    .join("\n");
const changedIn = (round) => range(3).map((i) => 3 * (round - 2) + i);
const rewrite = (round) => [{ name: "write", input: { path, content: artifact(round) } }, finish];
const edits = (round) => [
  ...changedIn(round).map((i) => ({
    name: "edit",
    input: { path, oldText: passage(i, round - 1), newText: passage(i, round) },
  })),
  finish,
];

/** Three issues of 200 tokens, all of which reach the worker. */
const issuesOf = (round) =>
  changedIn(round + 1).map((i) => ({
    severity: "high",
    location: `Passage ${i}`,
    problem: prose(`problem ${i}`, 120),
    suggestion: prose(`suggestion ${i}`, 75),
  }));

const review = (round) => ({
  ...passingReview,
  earlierIssues: round === 1 ? [] : range(3).map((i) => ({ id: `${round - 1}.${i + 1}`, status: "fixed" })),
  issues: round < rounds ? issuesOf(round) : [],
  score: 50 + 10 * round,
});

async function tillersCalls(rig) {
  const rest = script({ steps: 1 });
  rig.answerWith((call) => {
    const { role, round } = call.label;
    if (role === "writer") return { toolCalls: round === 1 ? rewrite(round) : edits(round) };
    return role === "reviewer" ? json(review(round)) : rest(call);
  });
  await (await rig.request()).complete();
  const calls = rig.vendor.requests.filter(({ call }) => call.label.role === "writer");
  if (calls.length !== rounds) throw new Error(`The worker was called ${calls.length} times, not ${rounds}.`);
  return calls;
}

/** Tiller's own first request, carried on as one conversation with the same cache marks. */
async function fullHistoryCalls({ body, headers }) {
  const vendor = await startVendorServer({ answer: () => ({ toolCalls: rewrite(vendor.requests.length) }) });
  const messages = [...body.messages];
  for (const round of range(rounds).map((i) => i + 1)) {
    const response = await fetch(`${vendor.url}/v1/messages`, {
      method: "POST",
      headers: { "x-api-key": "dummy", "anthropic-version": headers["anthropic-version"] },
      body: JSON.stringify({ ...body, messages, stream: false }),
    });
    if (!response.ok) throw new Error(`The baseline was refused: ${await response.text()}`);
    const { content } = await response.json();
    const results = content
      .filter(({ type }) => type === "tool_use")
      .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "Done." }));
    const feedback = { type: "text", text: issuesOf(round).flatMap(Object.values).join("\n") };
    messages.push({ role: "assistant", content }, { role: "user", content: [...results, feedback] });
  }
  await vendor.close();
  return vendor.requests;
}

/** @param {import("./rig.js").Rig} rig */
export async function loopTokens(rig) {
  const ours = await tillersCalls(rig);
  const theirs = await fullHistoryCalls(ours[0]);
  const price = knownPrices[`anthropic:${ours[0].call.model}`];
  const tokensAt = (readWeight) => (usage) =>
    usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens * readWeight + usage.outputTokens;
  const total = (calls, count) => sum(calls.map(({ usage }) => count(usage)));
  const ratio = (count) => total(ours, count) / total(theirs, count);
  const priced = tokensAt(price.cacheRead / price.input);
  return {
    loopTokensVsFullHistory: ratio(priced),
    loopTokens: { tiller: total(ours, priced), fullHistory: total(theirs, priced) },
    loopTokensVsUncachedHistory: total(ours, priced) / total(theirs, tokensAt(1)),
    loopDollarsVsFullHistory: ratio((usage) => costOf(price, usage).microUsd),
  };
}
