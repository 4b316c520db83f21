import { describe, expect, test } from "vitest";
import type { Check } from "../../src/core/evidence/check.js";
import { actionsOf } from "../support/cards.js";
import {
  longWork,
  type Call,
  compensation,
  finding,
  growth,
  json,
  plan,
  review,
  type Script,
  step,
  tool,
  work,
} from "./scripted-model.js";
import { team } from "./team.js";

const failing = (call: Call) => review(call, { problem: "Nothing says who may book.", score: 40 });
const neverFixed = (call: Call) =>
  call.round === 1
    ? failing(call)
    : review(call, { problem: "It is still not said.", score: 30, earlier: "open" });
const gap = tool("report_gap", {
  question: "How many desks are there?",
  suggestions: [],
  assumption: "Twenty.",
});

describe.concurrent("a round", () => {
  const { ask } = team({ config: { limits: { addedStepsPerStage: 1 } } });

  test("each kind of check sends work back before any review is paid for", async (t) => {
    const checks: Check[] = [
      { kind: "format", path: "desks.csv", format: "csv" },
      { kind: "fields", path: "desks.yml", fields: ["floor.desks"] },
      { kind: "syntax", path: "desks.json" },
      { kind: "sections", path: "rules.md", headings: ["Booking"] },
      { kind: "length", path: "rules.md", unit: "words", min: 5, max: 50 },
      { kind: "occurrences", path: "rules.md", text: "TODO", min: 0, max: 0 },
    ];
    const bad = {
      "desks.csv": "a,b\n1,2,3\n",
      "desks.yml": "floor: 1\n",
      "desks.json": "{",
      "rules.md": "TODO\n",
    };
    const good = {
      "desks.csv": "a,b\n1,2\n",
      "desks.yml": "floor: { desks: 1 }\n",
      "desks.json": "{}",
      "rules.md": "# Booking\n\nBook a desk a day ahead.\n",
    };
    const task = await ask(t, {
      "navigator-plan": () => plan([step("rules", { checks, outputs: Object.keys(good) })]),
      writer: ({ round }) => work([bad, { ...good, "rules.md": "TODO\n" }, good][round - 1]!),
    });
    await task.click("choose:approve");
    await task.accept();

    const handed = task
      .calls("writer")
      .map(({ prompt }) => prompt.match(/^- \d\.\d \(high\).*/gm)?.join("\n"));
    expect(handed[1]).toMatch(/desks\.csv.*\n.*floor\.desks.*\n.*desks\.json/);
    expect(handed[2]).toMatch(/Booking.*\n.*word.*\n.*TODO/);
    expect(task.calls("screener", "reviewer").map(({ round }) => round)).toEqual([3]);
  });

  test("the screen and a second reviewer can each send work back", async (t) => {
    const { severity: _, ...fault } = finding("It stops in mid-sentence.");
    const task = await ask(t, {
      "navigator-plan": () => plan([step("rules", { secondReview: true })]),
      writer: longWork,
      screener: ({ round }) => (round === 1 ? json({ faults: [fault] }) : undefined),
      "second-reviewer": (call) => (call.round === 2 ? failing(call) : undefined),
    });
    await task.click("choose:approve");
    await task.accept();

    expect(task.calls("reviewer", "second-reviewer").map(({ round }) => round)).toEqual([2, 2, 3, 3]);
    expect(task.text()).toMatch(/Issues caught: 2 serious\n.*mid-sentence.*: fixed\)\n.*who may book/);
    expect(await task.file(/^rules\.md$/)).toContain("Draft 3.");
  });

  test("a gap becomes a question, and only its step waits", async (t) => {
    const question = { text: "How many desks are there?", suggestions: ["20", "40"], assumption: "Twenty." };
    const task = await ask(t, {
      "navigator-plan": () => plan([step("rules"), step("notice")]),
      writer: ({ step, round }) => (step === "rules" && round === 1 ? gap : undefined),
      "navigator-grow": () => growth("Only the team knows.", { questions: [question] }),
    });
    await task.click("choose:approve");
    await task.shows(/✓ Write the notice/);
    await task.click("40");
    await task.accept();
    expect(task.calls("writer").at(-1)?.prompt).toContain(
      '"How many desks are there?", the team answered: 40',
    );
  });

  test("growth is announced, and past its cap waits", async (t) => {
    const task = await ask(t, {
      writer: ({ step, round }) => (step === "rules" && round < 3 ? gap : undefined),
      "navigator-grow": ({ nth }) =>
        growth("The desks must be counted first.", { steps: [step(`count-${nth}`)] }),
    });
    await task.click("choose:approve");
    expect(await task.read("choose:continue")).toContain("grown by 2 steps");
    expect(task.text()).toMatch(/added 1 step to this stage\.\nThe desks must be counted first/);
    expect(await task.file(/^count-1\.md$/)).toContain("Book a desk");
    expect(task.calls("writer").map(({ step }) => step)).not.toContain("count-2");
    await task.click("choose:continue");
    await task.accept();
  });

  test.for([
    ["another role", compensation("role", "Look it up.", { role: "researcher" }), "researcher rules"],
    ["new steps", compensation("steps", "List the cases first.", { steps: [step("cases")] }), "writer cases"],
  ] as const)("a stuck step is rescued by %s", async ([, answer, next], t) => {
    const task = await ask(t, {
      reviewer: (call) => (call.step === "rules" && call.round < 3 ? neverFixed(call) : undefined),
      "navigator-compensate": () => answer,
    });
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls("writer", "researcher").map(({ role, step }) => `${role} ${step}`)[2]).toBe(next);
  });

  test("a stuck step that nothing needs is set aside, and turns the gate red", async (t) => {
    const task = await ask(t, {
      "navigator-plan": () => plan([step("rules"), step("poster", { critical: false, deliver: false })]),
      reviewer: (call) => (call.step === "poster" ? neverFixed(call) : undefined),
    });
    await task.click("choose:approve");
    expect(await task.read("choose:overrule")).toContain('"Write the poster" was set aside.');
    expect(task.calls("navigator-compensate")).toEqual([]);
  });
});

describe.concurrent("a diagnosis", () => {
  const { ask } = team();
  const stuck = async (t: Parameters<typeof ask>[0], script: Script) => {
    const task = await ask(t, script);
    await task.click("choose:approve");
    const card = await task.card("choose:guide");
    expect(actionsOf(card)).toEqual(
      ["guide", "acceptBest", "skip", "replan", "cancel"].map((name) => `choose:${name}`),
    );
    expect(task.calls("navigator-compensate")).toHaveLength(1);
    return task;
  };

  test("issues that stay open, then guidance", async (t) => {
    const task = await stuck(t, {
      reviewer: (call) => (call.prompt.includes("Anyone may book.") ? undefined : neverFixed(call)),
    });
    expect(task.text()).toMatch(/fixed none of the issues.*who may book.*Start again from a list of cases/s);
    await task.fill("choose:guide", { reason: "Anyone may book." });
    await task.accept();
    expect(task.calls("writer").at(-1)?.prompt).toContain("Anyone may book.");
  });

  test("a score that stops rising, then the best version", async (t) => {
    const task = await stuck(t, {
      reviewer: (call) =>
        review(call, { problem: `Case ${call.round} is missing.`, score: call.round === 2 ? 70 : 50 }),
    });
    expect(task.text()).toContain("Its score stopped improving. The best version scored 70.");
    await task.click("choose:acceptBest");
    expect(await task.read("choose:acceptAnyway")).toContain(`@${task.user} accepted “Write the rules”`);
    expect(task.text()).toContain("Case 2 is missing. (Write the rules: may remain)");
    expect(await task.file(/^rules\.md$/)).toContain("Draft 2.");
  });

  test("rounds that run out, then a new plan", async (t) => {
    const task = await stuck(t, {
      "navigator-plan": ({ nth }) => (nth === 2 ? plan([step("short-rules")]) : undefined),
      reviewer: (call) =>
        call.step === "rules"
          ? review(call, { problem: `Case ${call.round} is missing.`, score: 40 + call.round })
          : undefined,
    });
    expect(task.text()).toContain("It used all of its rounds");
    expect(task.calls("writer")).toHaveLength(8);
    await task.click("choose:replan");
    await task.click("choose:approve");
    await task.accept();
  });

  test("a skipped step's issues still count as caught", async (t) => {
    const task = await stuck(t, { reviewer: neverFixed });
    await task.click("choose:skip");
    expect(await task.read("choose:overrule")).toMatch(
      /Issues caught: \d serious\n.*who may book.*may remain/,
    );
  });

  test("gaps without end, then a skip that takes its dependants", async (t) => {
    const task = await stuck(t, {
      "navigator-plan": () => plan([step("rules"), step("notice", { needs: ["rules"] }), step("map")]),
      writer: ({ step }) => (step === "rules" ? gap : undefined),
      "navigator-grow": () => growth("It does not matter.", { guidance: "Leave the number out." }),
    });
    expect(task.text()).toMatch(/kept meeting gaps.*also skip\n• Write the notice/s);
    await task.click("choose:skip");
    expect(await task.read("choose:overrule")).toMatch(
      /"Write the rules" was skipped.*"Write the notice" was skipped/s,
    );
  });
});
