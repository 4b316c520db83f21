import { describe, expect, test } from "vitest";
import { buttonsOf, textOf } from "../../src/playground/slack/reading.js";
import { until } from "../support/tiller.js";
import { brief, json, plan, step, work } from "./scripted-model.js";
import { team } from "./team.js";

describe.concurrent("plans and results", () => {
  const { ask } = team();

  test("a rejected plan is revised, shows what changed, and outdates its buttons", async (t) => {
    const task = await ask(t, {
      "navigator-intake": () => brief(["build", "deliver"]),
      "navigator-plan": ({ nth }) =>
        [plan([step("rules"), step("map")]), plan([step("rules", { action: "Be brief." }), step("notice")])][
          nth - 1
        ],
    });
    const first = await task.card("Approve");
    task.say("wait, leave the map alone");
    await task.toldPrivately(/button/);
    await task.click("Approve all stages", task.slack.people.teammate);
    await task.toldPrivately(new RegExp(task.user), task.slack.people.teammate);
    await task.fill("Reject", { reason: "No floor map." });

    await task.shows(
      /What changed\n• Changed: Write the rules \(action\)\n• Added: Write the notice\n• Removed: Write the map/,
    );
    await task.slack.click(first, "Approve", { user: task.user });
    await task.toldPrivately(/rejected/);
    expect(task.calls("writer")).toEqual([]);
    await task.click("Approve");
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
    const press = async (label: string, shows: RegExp) => {
      await task.slack.click(await task.modal(), label, { user: task.user });
      await until(() => expect(textOf(task.slack.modal(task.user)!)).toMatch(shows));
    };
    await task.fill("Reject", { reason: "Too long." });
    await task.fill("Reject", { reason: "Still too long." });
    await task.shows(/stopped replanning/);
    expect(buttonsOf(await task.card("Edit"))).not.toContain("Approve");
    await task.click("Edit");
    await press("Move down", /1\. Write the rules/);
    await press("Move down", /1\. Write the map/);
    await press("Remove", /^(?!.*Write the map)/s);
    await press("Add a step", /New step 1/);
    expect(await task.submit()).not.toEqual({});
    const added = {
      "title:2": "Notice",
      "role:2": "writer",
      "action:2": "Announce it.",
      "criteria:2": "It is short.",
    };
    expect(await task.submit(added)).toEqual({});

    await task.shows(/Added: Notice\n• Removed: Write the map/);
    await task.click("Approve");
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
    await task.click("Approve all stages");
    expect(await task.read("Skip")).toMatch(/risky step.*Write the door-codes/s);
    await task.shows(/approved this in advance/);
    await task.called("reviewer", 2);
    expect(task.calls("writer").map(({ step }) => step)).toEqual(["define-notes", "rules"]);
    await task.click("Approve");
    await task.accept();
    expect(await task.file(/^door-codes\.md$/)).toContain("Book a desk");
  });

  test("a requested change is reviewed and shown as a difference", async (t) => {
    const task = await ask(t, {
      writer: ({ step }) =>
        work({ "rules.md": `Book a desk a ${step === "rules" ? "day" : "week"} ahead.\n` }),
    });
    await task.click("Approve");
    await task.fill("Request changes", { reason: "Make it a week." });

    expect(await task.file(/^what-changed\.diff$/)).toContain(
      "-Book a desk a day ahead.\n+Book a desk a week ahead.",
    );
    expect(await task.read("Request changes")).toMatch(/^Changed result/);
    expect(task.calls("reviewer")[1]?.prompt).toContain("1. Make it a week.");
    await task.accept();
  });

  test("a quick answer is labelled, and can be redone as a full task", async (t) => {
    const task = await ask(t, {
      "navigator-intake": ({ nth }) => (nth === 1 ? json({ decision: { kind: "quick" } }) : undefined),
      quick: () => ({ text: "First come, **first served**." }),
    });
    expect(await task.read("Redo as a full task")).toMatch(/unreviewed\nFirst come, first served\./);
    expect(task.calls("quick")[0]?.toolNames).toEqual([]);
    await task.click("Redo as a full task");
    await task.click("Approve");
    await task.accept();
    expect(task.calls("navigator-intake")[1]?.prompt).toContain("A quick answer is ruled out.");
  });

  test("three stages take a dozen messages at most", async (t) => {
    const task = await ask(t, { "navigator-intake": () => brief(["define", "design", "build"]) });
    for (let stage = 0; stage < 3; stage++) await task.click("Approve");
    await task.accept();
    expect(task.messages().length).toBeLessThanOrEqual(12);
  });
});
