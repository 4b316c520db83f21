import { describe, expect, test } from "vitest";
import { buttonsOf, textOf } from "../../src/playground/slack/reading.js";
import { until } from "../support/tiller.js";
import { brief, json, plan, reading, step } from "./scripted-model.js";
import { team } from "./team.js";

describe.concurrent("people", () => {
  const { ask } = team();

  test("questions are discussed until each is answered", async (t) => {
    const questions = ["How many desks?", "Who may book?"].map((text) => ({
      text,
      suggestions: [],
      assumption: "As now.",
    }));
    const first = { number: 1, status: "answered", answer: "Forty", message: 1 };
    const heard = (status: string, answer: string, message: number, reply = "") =>
      json({ questions: [first, { number: 2, status, answer, message }], reply, otherRequests: [] });
    const task = await ask(t, {
      "navigator-intake": ({ nth }) =>
        nth === 1 ? json({ decision: { kind: "questions", questions } }) : undefined,
      "navigator-listen": ({ nth }) =>
        [
          heard("open", "", 0, "Booking means reserving a day."),
          heard("disputed", "Staff only, or anyone", 2),
          heard("answered", "Staff only", 3),
        ][nth - 1],
    });
    await task.card("Use your assumptions");
    task.say("Forty. What does booking mean?", task.slack.people.teammate);
    await task.shows(/✓ Forty.*Tiller would assume: As now.*reserving a day/s);
    task.say("Half of us say staff only, and half say anyone.", task.slack.people.teammate);
    await task.shows(/people disagree on question 2/);
    task.say("Staff only.");
    await task.card("Approve");
    expect(task.calls("navigator-plan")[0]?.prompt).toMatch(/answered: Forty\n.*answered: Staff only/);
  });

  test("a mention is a question, a courtesy or a change", async (t) => {
    const change = reading("change", { constraint: "Add a notice.", alters: "plan" });
    const task = await ask(t, {
      "navigator-mention": ({ nth }) =>
        [reading("question", { reply: "The plan waits for you." }), reading("courtesy")][nth - 1] ?? change,
      "navigator-plan": ({ nth }) => (nth > 1 ? plan([step("rules"), step("notice")]) : undefined),
    });
    await task.card("Approve");
    task.say("@Tiller where are we?");
    await task.shows(/The plan waits for you\./);
    const thanks = task.say("@Tiller thanks");
    await until(() => expect(task.messages().find(({ ts }) => ts === thanks.ts)?.reactions).toHaveLength(1));
    task.say("@Tiller add a notice", task.slack.people.teammate);
    await task.shows(/a teammate suggests a change/);
    expect(task.calls("navigator-plan")).toHaveLength(1);
    task.say("@Tiller yes, add a notice");
    await task.shows(/outdated.*Added: Write the notice/s);
    await task.click("Approve");
    await task.accept();
    for (const { prompt } of task.calls("writer")) expect(prompt).toContain("Add a notice.");
  });

  test("a follow-up continues the task with its files, under a fresh approval", async (t) => {
    const task = await ask(t, {
      "navigator-mention": () => reading("change", { constraint: "Also write a notice." }),
      "navigator-plan": ({ nth }) => (nth > 1 ? plan([step("notice", { inputs: ["rules.md"] })]) : undefined),
    });
    await task.click("Approve");
    await task.accept();
    task.say("@Tiller also write a notice");
    await task.click("Approve");
    await task.accept();
    expect(task.calls("writer")[1]?.prompt).toMatch(
      /follow-up request.*also write a notice.*Book a desk a day ahead/s,
    );
    expect(new Set(task.calls().map((call) => call.task)).size).toBe(1);
  });

  test("a task is paused, resumed and handed over", async (t) => {
    const task = await ask(t);
    const { teammate } = task.slack.people;
    await task.card("Approve");
    await task.click("Pause");
    await task.shows(new RegExp(`Paused by @${task.user}`));
    await task.click("Resume");
    await task.fill("Hand over", { to: teammate });
    await task.shows(new RegExp(`@${teammate}, this task is now yours`));
    await task.slack.click(await task.card("Approve"), "Approve", { user: task.user });
    await task.toldPrivately(new RegExp(teammate));
    await task.click("Approve", teammate);
    expect(await task.read("Accept")).toContain(`@${teammate}, please accept`);
    await task.shows(new RegExp(`Waiting for acceptance of the result\nFor @${teammate}`));
  });

  test("a cancel delivers what exists, and marks what has not passed", async (t) => {
    const task = await ask(t, {
      "navigator-intake": () => brief(["define", "build"]),
      reviewer: ({ stage }) => (stage === "build" ? { fault: "hang" } : undefined),
    });
    await task.click("Approve all stages");
    await task.called("reviewer", 2);
    await task.click("Cancel");
    await task.shows(
      /\[file: define-notes\.md\]\n\[file: not-passed-rules\.md\]\n\n@\w+ cancelled this task/,
    );
    await until(() => expect(task.messages().flatMap(buttonsOf)).toEqual([]));
  });

  test("a lost thread pauses the task, which can be cancelled from the direct message", async (t) => {
    const { promise: archived, resolve } = withResolvers();
    const task = await ask(t, { writer: () => archived });
    const { slack, user } = task;
    await task.click("Approve");
    await task.called("writer");
    slack.archive(task.channel);
    resolve();
    await until(() => expect(slack.messages(slack.dm(user)).map(textOf).join()).toMatch(/paused.*archived/s));
    await slack.click(slack.messages(slack.dm(user))[0]!, "Cancel", { user });
    const direct = () => slack.messages(slack.dm(user));
    await until(() => expect(direct().map(textOf).join()).toMatch(/^The task is cancelled.*tiller export/));
    expect(direct().flatMap(buttonsOf)).toEqual([]);
    await until(async () => {
      await slack.openHome({ user });
      expect(textOf(slack.home(user) ?? {})).toMatch(/Recently finished.*Cancelled/s);
    });
  });
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<undefined>((settle) => (resolve = () => settle(undefined)));
  return { promise, resolve };
}

describe.concurrent("time", () => {
  const second = 1 / 3600;

  describe("a short wait", () => {
    const { ask } = team({ config: { limits: { remindAfterHours: second } } });

    test("a reminder names the decider and what is awaited", async (t) => {
      const task = await ask(t);
      await task.shows(
        new RegExp(`@${task.user}, this task is still waiting for approval of the build plan`),
      );
      expect(task.calls("writer")).toEqual([]);
    });
  });

  describe("a long wait", () => {
    const { ask } = team({ config: { limits: { pauseAfterHours: second } } });

    test("the task pauses, and a late decision carries on", async (t) => {
      const task = await ask(t);
      await task.shows(/has paused, because nobody decided/);
      expect(task.calls("writer")).toEqual([]);
      await task.click("Approve");
      await task.card("Accept");
    });
  });

  describe.for(["stage", "task"])("working", (scope) => {
    const { ask } = team({ config: { limits: { [`${scope}Minutes`]: 0.05 } } });

    test(`a ${scope}'s time limit exports what exists, and Continue renews it`, async (t) => {
      const task = await ask(t, {
        screener: ({ nth }) => ({ ...json({ faults: [] }), delayMs: nth === 1 ? 3000 : 0 }),
      });
      const goOn = async (label: string) => {
        // A busy machine can reach so short a limit more than once.
        await until(async () => {
          const limit = task.messages().find((message) => buttonsOf(message).includes("Continue"));
          if (limit) await task.slack.click(limit, "Continue", { user: task.user });
          expect(task.messages().flatMap(buttonsOf)).toContain(label);
        });
      };
      await goOn("Approve");
      await task.click("Approve");
      expect(await task.read("Continue")).toContain(`This ${scope} has worked for`);
      await goOn("Accept");
      expect(await task.file(/^not-passed-rules\.md$/)).toContain("Book a desk");
    });
  });
});
