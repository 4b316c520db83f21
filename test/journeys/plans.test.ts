import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { actionsOf, press } from "../support/cards.js";
import { until } from "../support/tiller.js";
import { brief, json, plan, step, work } from "./scripted-model.js";
import { team } from "./team.js";

describe.concurrent("plans and results", () => {
  const { ask } = team();

  test("a rejected plan is revised, shows what changed, and outdates its buttons", async (t) => {
    const task = await ask(t, {
      "navigator-intake": () => brief(["build", "deliver"]),
      "reply-reader": () => json({ changes: [], decidesInWords: true, reply: "" }),
      "navigator-plan": ({ nth }) =>
        [plan([step("rules"), step("map")]), plan([step("rules", { action: "Be brief." }), step("notice")])][
          nth - 1
        ],
    });
    const first = await task.card("choose:approve");
    task.say("no, I reject this");
    await task.posted("hint");
    await task.click("choose:approveAll", task.slack.people.teammate);
    await task.toldPrivately(new RegExp(task.user), task.slack.people.teammate);
    await task.fill("choose:reject", { reason: "No floor map." });

    await task.shows(
      /What changed\n• Changed: Write the rules \(action\)\n• Added: Write the notice\n• Removed: Write the map/,
    );
    await press(task.slack, first, "choose:approve", { user: task.user });
    await task.toldPrivately(/rejected/);
    expect(task.calls("writer")).toEqual([]);
    await task.click("choose:approve");
    await task.called("navigator-plan", 3);
    expect(task.calls("navigator-plan").map(({ prompt }) => prompt.includes("No floor map."))).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("after two rejections the person edits the steps", async (t) => {
    const task = await ask(t, {
      "navigator-plan": () => plan([step("map"), step("rules")]),
      writer: ({ step }) => (step === "rules" ? undefined : work({ "notice.md": "Desks are now booked.\n" })),
    });
    const arrange = async (label: string, shows: RegExp) => {
      await task.slack.click(await task.modal(), label, { user: task.user });
      await until(() => expect(textOf(task.slack.modal(task.user)!)).toMatch(shows));
    };
    await task.fill("choose:reject", { reason: "Too long." });
    await task.fill("choose:reject", { reason: "Still too long." });
    await task.shows(/stopped replanning/);
    expect(actionsOf(await task.card("choose:edit"))).not.toContain("choose:approve");
    await task.click("choose:edit");
    await arrange("Move down", /1\. Write the rules/);
    await arrange("Move down", /1\. Write the map/);
    await arrange("Remove", /^(?!.*Write the map)/s);
    await arrange("Add a step", /New step 1/);
    expect(await task.submit()).not.toEqual({});
    const added = {
      "title:2": "Notice",
      "role:2": "writer",
      "action:2": "Announce it.",
      "criteria:2": "It is short.",
    };
    expect(await task.submit(added)).toEqual({});

    await task.shows(/Added: Notice\n• Removed: Write the map/);
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls("navigator-plan")).toHaveLength(2);
    expect(task.calls("writer")).toHaveLength(2);
    expect(await task.file(/^notice\.md$/)).toBe("Desks are now booked.\n");
  });

  test("approval of all stages still waits at a risky step and at the result", async (t) => {
    const task = await ask(t, {
      "navigator-intake": () => brief(["define", "build"]),
      "navigator-plan": ({ stage }) =>
        stage === "build" ? plan([step("rules"), step("door-codes", { risky: true })]) : undefined,
    });
    await task.click("choose:approveAll");
    expect(await task.read("choose:skip")).toMatch(/risky step.*Write the door-codes/s);
    await task.shows(/approved this in advance/);
    await task.called("reviewer", 2);
    expect(task.calls("writer").map(({ step }) => step)).toEqual(["define-notes", "rules"]);
    await task.click("choose:approve");
    await task.accept();
    expect(await task.file(/^door-codes\.md$/)).toContain("Book a desk");
  });

  test("a requested change is reviewed and shown as a difference", async (t) => {
    const task = await ask(t, {
      writer: ({ step }) =>
        work({ "rules.md": `Book a desk a ${step === "rules" ? "day" : "week"} ahead.\n` }),
    });
    await task.click("choose:approve");
    await task.fill("choose:requestChanges", { reason: "Make it a week." });

    expect(await task.file(/^what-changed\.diff$/)).toContain(
      "-Book a desk a day ahead.\n+Book a desk a week ahead.",
    );
    expect(await task.read("choose:requestChanges")).toMatch(/^Changed result/);
    expect(task.calls("reviewer")[1]?.prompt).toContain("Make it a week.");
    await task.accept();
  });

  test("a quick answer is labelled, and can be redone as a full task", async (t) => {
    const task = await ask(t, {
      "navigator-intake": ({ nth }) => (nth === 1 ? json({ decision: { kind: "quick" } }) : undefined),
      quick: () => ({ text: "First come, **first served**." }),
    });
    expect(await task.read("choose:redo")).toMatch(/unreviewed\nFirst come, first served\./);
    expect(task.calls("quick")[0]?.toolNames).not.toContain("write");
    await task.click("choose:redo");
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls("navigator-intake")[1]?.prompt).toContain("are ruled out");
  });

  test("three stages take a dozen messages at most", async (t) => {
    const task = await ask(t, { "navigator-intake": () => brief(["define", "design", "build"]) });
    for (let stage = 0; stage < 3; stage++) await task.click("choose:approve");
    await task.accept();
    expect(task.messages().length).toBeLessThanOrEqual(12);
  });
});
