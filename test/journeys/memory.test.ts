import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import type { VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { actionsOf } from "../support/cards.js";
import { startTiller, until } from "../support/tiller.js";
import { type Call, faultless, type Script, tool } from "./scripted-model.js";

const reason = "Desk rules must cover standing desks.";

describe("what one task leaves to the next", () => {
  const cleanUps: (() => void | Promise<void>)[] = [];
  let tiller: Awaited<ReturnType<typeof startTiller>>;
  // Reuse needs the same words in every request, so the vendor cannot tell tasks apart by them: they take turns.
  let current: { script: Script; calls: Call[] };

  async function answer(sent: VendorCall) {
    const { script, calls } = current;
    const label = sent.label!;
    const call = { ...sent, ...label, nth: calls.filter(({ role }) => role === label.role).length + 1 };
    calls.push(call);
    return (await script[call.role]?.(call)) ?? faultless(call);
  }

  beforeAll(async () => {
    const vendor = await startVendorServer({ answer, record: false });
    cleanUps.push(() => vendor.close());
    const atEnd = (cleanUp: (typeof cleanUps)[number]) => void cleanUps.unshift(cleanUp);
    tiller = await startTiller({ vendor: vendor.url, env: { TILLER_SLACK_RATE_SCALE: "100" }, atEnd });
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });

  /** The private reply to a command or a click. */
  async function replyTo(act: () => Promise<unknown>) {
    const { slack } = tiller;
    const before = slack.ephemerals().length;
    await act();
    await until(() => expect(slack.ephemerals().length).toBeGreaterThan(before));
    return slack.ephemerals().at(-1)!;
  }

  function newChannel(name: string) {
    const { slack } = tiller;
    const channel = slack.addChannel(name);
    const report = (text: string) => replyTo(() => slack.command({ text, channel }));
    const read = async (text: string) => textOf(await report(text));
    let accepted = 0;

    async function ask(script: Script = {}) {
      const calls: Call[] = [];
      current = { script, calls };
      const thread = await tiller.command("Write the desk rules.", { channel });
      return {
        ...thread,
        /** Each call's whole conversation, tool results included. */
        prompts: (role: string) =>
          calls.flatMap((call) => (call.role === role ? JSON.stringify(call.turns) : [])),
        async fill(label: string, reason: string) {
          await thread.click(label);
          await until(() => expect(slack.modal()).toBeDefined());
          expect((await slack.submit({ reason })).errors).toEqual({});
          await until(() => expect(thread.text()).toContain(reason));
        },
        /** Lessons and results are stored in the same commit as the count that this waits for. */
        async finish() {
          await thread.click("choose:approve");
          await thread.click("choose:accept");
          const ended = `Tasks ended: ${++accepted} accepted`;
          await until(async () => expect(await read("stats")).toContain(ended));
        },
      };
    }
    return { ask, report, read };
  }

  test("a rejection's reason reaches later tasks in its channel, until it is deleted", async () => {
    const [here, elsewhere] = [newChannel("facilities"), newChannel("sales")];
    const searching: Script = {
      writer: ({ turn }) => (turn === 1 ? tool("search_lessons", { query: "standing desks" }) : undefined),
    };
    const first = await here.ask();
    await first.fill("choose:reject", reason);
    await first.finish();

    const outside = await elsewhere.ask(searching);
    expect(textOf(await outside.card("choose:approve"))).not.toContain("Lessons used");
    await outside.finish();
    expect(outside.prompts("writer")[1]).toContain("No lesson matches.");
    expect(outside.prompts("navigator-plan")).toEqual([expect.not.stringContaining(reason)]);
    expect(await elsewhere.read("lessons")).toContain("no lessons in this channel");

    const later = await here.ask(searching);
    const card = textOf(await later.card("choose:approve"));
    expect(card.split("Lessons used")[1]).toContain(reason);
    await later.finish();
    expect(later.prompts("navigator-plan")).toEqual([expect.stringContaining(reason)]);
    expect(later.prompts("writer").map((prompt) => prompt.includes(reason))).toEqual([false, true]);

    const list = await here.report("lessons");
    expect(textOf(list)).toContain(reason);
    await tiller.slack.click(list, "Delete");
    await until(() => expect(textOf(tiller.slack.ephemerals().at(-1)!)).not.toContain(reason));
    expect(await here.read("lessons")).toContain("no lessons in this channel");
    const last = await here.ask();
    await last.finish();
    expect(last.prompts("navigator-plan")).toEqual([expect.not.stringContaining(reason)]);
  });

  test("a passed step is reused in its channel, but not after a retry or a send-back", async () => {
    const [here, elsewhere] = [newChannel("office"), newChannel("support")];
    const first = await here.ask();
    await first.finish();
    const prompt = first.prompts("writer");
    expect(prompt).toHaveLength(1);

    const second = await here.ask();
    await second.finish();
    expect([second.prompts("writer"), second.prompts("reviewer")]).toEqual([[], []]);
    await second.shows(/Write the rules\s+reused, score 90/);
    expect(await second.file(/rules/)).toBe(await first.file(/rules/));

    // The worker's prompt is the same each time, so nothing but the rule keeps the result from being reused.
    const outside = await elsewhere.ask();
    await outside.finish();
    expect(outside.prompts("writer")).toEqual(prompt);

    const retried = await here.ask({
      "navigator-plan": ({ nth }) => (nth === 1 ? { fault: "http", status: 401 } : undefined),
    });
    await retried.click("choose:retry");
    await retried.finish();
    expect(retried.prompts("writer")).toEqual(prompt);

    const sentBack = await here.ask();
    await sentBack.click("choose:approve");
    await sentBack.card("choose:accept");
    expect(sentBack.prompts("writer")).toEqual([]);
    await sentBack.fill("choose:sendBack", "Too vague.");
    // The first result's card is updated last, and its Accept would be refused as outdated.
    await until(() => expect(sentBack.messages().flatMap(actionsOf)).not.toContain("choose:accept"));
    await sentBack.finish();
    expect(sentBack.prompts("writer")).toEqual([expect.stringContaining("Too vague.")]);

    // The result that was sent back is withdrawn from later tasks too.
    const last = await here.ask();
    await last.finish();
    expect(last.prompts("writer")).toEqual(prompt);

    const stats = await here.read("stats");
    expect(stats).toContain("Task success: 100% (5 of 5 tasks)");
    expect(stats).toContain("Steps reused: 2");
    expect(stats).toContain("First-pass rate: 100% (4 of 4 steps)");
    expect(await elsewhere.read("stats")).toMatch(/\(1 of 1 task\).*Steps reused: 0/s);
  });
});
