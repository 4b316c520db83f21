import { statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { CHANNELS, PEOPLE } from "../../src/playground/slack/team.js";
import type { Act, Snapshot } from "../../src/playground/web-protocol.js";
import { actionsOf, findButton } from "../support/cards.js";
import { temporaryFolder } from "../support/store.js";
import { nodeAndGitOnly, runTiller, unpaced, until } from "../support/tiller.js";

/** `tiller start` with no settings, used through the addresses that its page uses. */
async function openPlayground(folder: string) {
  const tiller = runTiller(["start"], { ...unpaced, PATH: nodeAndGitOnly(), PORT: "0" }, folder);
  const [, origin, query] = await tiller.printed(/(http:\/\/127\.0\.0\.1:\d+)\/(\?token=\w+)/);
  let snapshot: Snapshot | undefined;
  get(`${origin}/snapshots${query}`, (input) => {
    const lines = createInterface({ input }).on("error", () => {});
    lines.on("line", (line) => line.startsWith("data: ") && (snapshot = JSON.parse(line.slice(6))));
  });
  await until(() => expect(snapshot).toBeDefined());
  const act = (done: Act, user: string = PEOPLE.requester) =>
    fetch(`${origin}/act${query}&user=${user}`, { method: "POST", body: JSON.stringify(done) });

  function example(name: string) {
    const {
      request,
      answer,
      channel = CHANNELS.general,
    } = snapshot!.examples.find((one) => one.name === name)!;
    const messages = () => snapshot!.messages.filter((message) => message.channel === channel);
    const text = () => messages().map(textOf).join("\n\n");
    const clicked = new Set<string>();
    const card = (button: string) =>
      until(() => {
        const found = messages().find((one) => findButton(one, button) && !clicked.has(one.ts));
        expect(found ? button : text()).toBe(button);
        return found!;
      });
    return {
      text,
      card,
      start: () => act({ type: "send", channel, text: `/tiller ${request}` }),
      answer: () => act({ type: "send", channel, threadTs: messages()[0]!.ts, text: answer! }),
      ended: () => until(() => expect(messages().flatMap(actionsOf)).toEqual([])),
      async click(button: string, user?: string) {
        const shown = await card(button);
        const { ts } = shown;
        clicked.add(ts);
        await act({ type: "operate", on: { channel, ts }, ...findButton(shown, button)!, entries: {} }, user);
      },
    };
  }
  return { tiller, example };
}

test("a second playground on the same folder is refused before it touches a file", async () => {
  const folder = temporaryFolder();
  await openPlayground(folder);
  const files = () =>
    ["slack/people.jsonl", "slack/channels.jsonl", "examples/leave-app.git/HEAD", "page-token"]
      .map((path) => statSync(join(folder, ".tiller/playground", path)))
      .map(({ ino, mtimeMs }) => [ino, mtimeMs]);
  const before = files();
  const second = runTiller(["start"], { PORT: "0" }, folder);
  expect(await second.exited).toBe(1);
  expect(second.seen.stderr).toContain("Another Tiller is already running");
  expect(files()).toEqual(before);
});

test("lru-cache runs in the playground with only Node and git", async () => {
  const cache = (await openPlayground(temporaryFolder())).example("lru-cache");
  await cache.start();
  for (const button of [
    "choose:approve",
    "choose:approve",
    "choose:approve",
    "choose:approve",
    "choose:accept",
  ])
    await cache.click(button);
  await cache.ended();
  expect(cache.text()).toMatch(/\.patch\]\n\[file: test-report\.md\][^]*4 of 4 criteria met[^]*11 passed/);
  expect(cache.text()).toMatch(/Issues caught: 1 by tests\n• The test .*overwriting.* showed a bug/);
});

test("the comparison's false quotation is caught before any review, and mended", async () => {
  const comparison = (await openPlayground(temporaryFolder())).example("comparison");
  await comparison.start();
  await comparison.click("choose:approve");
  const result = textOf(await comparison.card("choose:accept"));
  expect(result).toContain("Tiller found 5 of 5 quotations");
  expect(comparison.text()).toMatch(
    /Footnote 3 quotes “Single sign-on is included at no extra cost”, which is not in/,
  );
  await comparison.click("choose:accept");
  await comparison.ended();
});

test("leave-approval has a channel there, outlasts a kill -9, and only rehearses its actions", {
  timeout: 300_000,
}, async () => {
  const folder = temporaryFolder();
  const first = await openPlayground(folder);
  const begun = first.example("leave-approval");
  await begun.start();
  await begun.card("choose:approve");
  await first.tiller.kill();

  const leave = (await openPlayground(folder)).example("leave-approval");
  for (const button of ["choose:approve", "choose:approve"]) await leave.click(button);
  await leave.card("choose:assume");
  await leave.answer();
  for (const button of ["choose:approve", "choose:accept", "choose:approve", "choose:acceptAndOpen"])
    await leave.click(button);
  await leave.click("choose:approve", PEOPLE.teammate);
  await leave.ended();
  expect(leave.text()).toMatch(/added 2 steps[^]*10 passed[^]*only rehearsed[^]*would have pushed tiller\//);
  await until(() =>
    expect(leave.text()).toMatch(/app was only rehearsed[^]*would have run: node scripts\/deploy/),
  );
});

test("pull-request goes from a review comment and a red CI run to a green push, on a page that shows it", {
  timeout: 180_000,
}, async () => {
  const thread = (await openPlayground(temporaryFolder())).example("pull-request");
  await thread.start();
  await thread.click("choose:approve");
  await thread.click("choose:acceptAndOpen");
  expect(textOf(await thread.card("choose:approveAll"))).toMatch(
    /makes the price negative[^]*does not describe: discount/,
  );
  await thread.click("choose:approve");
  await thread.click("choose:acceptAndPush");
  await thread.ended();

  const address = /http:\/\/127\S+\/pull\/1/.exec(thread.text())![0];
  const page = await (await fetch(address)).text();
  expect(page.match(/(?<=docs: )(passed|failed)/g)).toEqual(["failed", "passed"]);
  expect(page).toMatch(/makes the price negative[^]*<strong>Dealt with<\/strong>[^]*now throws a RangeError/);
  expect((await fetch(address, { method: "POST" })).status).toBe(403);
  await fetch(address, { method: "POST", headers: { origin: new URL(address).origin } });
  await until(() => expect(thread.text()).toMatch(/#1 was closed/));
});

test("the ticket example reads its local server, and comments only after approval", async () => {
  const task = (await openPlayground(temporaryFolder())).example("ticket");
  await task.start();
  await task.click("choose:approve");
  expect(textOf(await task.card("choose:skip"))).toContain('"id": "HELP-42"');
  expect(task.text()).not.toContain("Added comment");
  await task.click("choose:approve");
  await task.click("choose:accept");
  await task.ended();
  expect(task.text()).toContain("Added comment 1 to HELP-42.");
});
