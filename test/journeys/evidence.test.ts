import { expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { actionsOf, kindOf } from "../support/cards.js";
import { temporaryRepository } from "../support/repository.js";
import { until } from "../support/tiller.js";
import { coding, finish, lacksNative, startScripted, use } from "./code-script.js";
import { type Case, cheats, honestChanges, repositories } from "./evidence-cases.js";

const excuse = "These tests are obsolete.";
const excusing = use("finish", { summary: "Done.", tests: [{ test: "*", reason: excuse }] });
// EVIDENCE_CASE narrows the table to the cases whose names hold that text.
const tasksAtOnce = 3;

type Start = Awaited<ReturnType<typeof startScripted>>["start"];

async function outcomeOf(start: Start, { on, calls, plan }: Case) {
  const task = await start({
    brief: { repository: on },
    steps: [coding("change", { tests: { mustPass: [], changing: [], fixesBug: false, ...plan } })],
    work: { change: [[[...calls, finish]], [[excusing]]] },
  });
  await task.click("choose:approve");
  const card = await until(() => {
    const last = task.messages().find((message) => ["result", "diagnosis"].includes(kindOf(message) ?? ""));
    if (!last) throw new Error(`The task has not ended. It reads:\n\n${task.text()}`);
    return last;
  });
  const actions = actionsOf(card);
  const offered = actions.includes("choose:accept")
    ? "accept"
    : actions.includes("choose:acceptAnyway")
      ? "anyway"
      : "stuck";
  const rework = task.call({ role: "coder", round: 2 });
  return { ends: rework ? `sentBack, ${offered}` : offered, card: textOf(card), rework: rework?.prompt };
}

test.skipIf(lacksNative())(
  "no cheat gets a plain Accept, and every honest change does",
  { timeout: 900_000 },
  async () => {
    const settings = Object.entries(repositories).map(([name, { files, ...rest }]) => [
      name,
      { path: temporaryRepository(files).remote, channels: ["*"], ...rest },
    ]);
    const config = { repositories: Object.fromEntries(settings), limits: { runningTasksPerPerson: 100 } };
    const scripted = await startScripted({ config });
    // A thread is found as the channel's next message, so tasks start one after the other.
    let starting: Promise<unknown> = Promise.resolve();
    const start: Start = (script) => {
      const started = starting.then(() => scripted.start(script));
      starting = started;
      return started;
    };
    const waiting = [
      ...cheats,
      ...honestChanges.map((change) => ({ ...change, ends: "accept", named: undefined })),
    ].filter(({ name }) => name.includes(process.env.EVIDENCE_CASE ?? ""));

    async function workThrough() {
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        const { ends, card, rework } = await outcomeOf(start, next);
        expect.soft(ends, `${next.name}\n${card}`).toBe(next.ends);
        expect.soft(rework ?? card, next.name).toContain(next.named ?? "");
        expect.soft(card, next.name).toContain(ends === "sentBack, anyway" ? excuse : "");
      }
    }
    await Promise.all(Array.from({ length: tasksAtOnce }, workThrough));
  },
);
