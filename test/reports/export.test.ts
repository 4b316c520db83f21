import { describe, expect, it } from "vitest";
import { exportTask } from "../../src/reports/export/export.js";
import { appendTo } from "../../src/jobs/agent/transcript.js";
import { toolsRan } from "../core/samples.js";
import { approve, openWorld } from "../memory/world.js";
import { eventfulPage } from "./eventful-page.js";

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
