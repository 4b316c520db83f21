import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { exportTask } from "../../src/reports/export/export.js";
import { appendTo } from "../../src/jobs/agent/transcript.js";
import { answer, fault, finding, report, review, testRun, toolsRan } from "../core/samples.js";
import { lacksChromium, openPage, screenshot } from "../support/browser.js";
import { temporaryFolder } from "../support/store.js";
import { accept, approve, openWorld, reject } from "../memory/world.js";

const markup = '</pre><img src="x.png"><b id="injected">{{ style }}';

async function eventfulPage() {
  const { start, store } = await openWorld();
  let [reviews, versions] = [0, 0];
  const task = await start({
    title: `Leave ${markup}`,
    text: () => `Version ${++versions} ${markup}`,
    result(effect, { mayReuse, ...rest }) {
      const { kind } = effect.job;
      if (kind === "screen" && mayReuse) return fault("lasting", `Bad key ${markup}`);
      if (kind === "check") return answer("check", report([testRun([], { output: markup })]));
      if (kind !== "review" || ++reviews > 1) return undefined;
      return review({ mayReuse, ...rest }, effect, {
        score: 55,
        issues: [finding("high", `No approver ${markup}`)],
      });
    },
  });
  await task.choose(reject(`Too long ${markup}`), approve, { name: "retry" }, accept);
  return (await exportTask(store, task.id))!;
}

describe("the export", () => {
  it("is null for a task that is not there", async () => {
    expect(await exportTask((await openWorld()).store, "T9")).toBeNull();
  });

  it("holds decisions, plans, versions, reviews and calls", async () => {
    const html = await eventfulPage();
    const expected = [
      "Plan 1 for build: rejected",
      "Plan 2 for build: approved",
      "Fault: retried",
      "Result: accepted",
      "It says who approves",
      "Version 1 &lt;/pre&gt;",
      "Version 2 &lt;/pre&gt;",
      "failed review · 55",
      "No approver",
      "3 passed, 0 failed · exit 0",
      "System text of writer.",
      "Tokens: 100 in",
      "1.0 s · $0.0100",
    ];
    expect(expected.filter((text) => !html.includes(text))).toEqual([]);
    expect(html).not.toContain("<img");
  });

  it("shows the plan that a task is waiting on", async () => {
    const { start, store } = await openWorld();
    expect(await exportTask(store, (await start()).id)).toContain("<h3>Plan 1 for build</h3>");
  });

  it("shows each turn of a long conversation once", async () => {
    const { start, store } = await openWorld();
    const task = await start({
      result({ loop }, _, blobs) {
        if (!loop.tools || loop.turn > 20) return undefined;
        const results = [{ id: "call", output: `Output ${loop.turn}.`, failed: false }];
        return toolsRan(null, { transcript: appendTo(blobs, loop.transcript!, { from: "tools", results }) });
      },
    });
    await task.choose(approve);
    const shown = (await exportTask(store, task.id))!.match(/Output \d+\.|Answer of effect \d+\./g)!;
    expect(shown.filter((text) => text.startsWith("Output"))).toHaveLength(20);
    expect(new Set(shown).size).toBe(shown.length);
  });
});

describe.skipIf(lacksChromium())("the export in a browser", () => {
  it("is styled under its own policy, keeps text as text, and fits a phone", async () => {
    const file = join(temporaryFolder(), "task.html");
    writeFileSync(file, await eventfulPage());
    const page = await openPage(pathToFileURL(file).href, "phone");
    await screenshot(page, "export");
    expect(await page.locator("h1").textContent()).toBe(`Leave ${markup}`);
    expect(await page.locator("#injected, img, script").count()).toBe(0);
    expect(await page.evaluate("getComputedStyle(document.querySelector('nav')).position")).toBe("sticky");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  });
});
