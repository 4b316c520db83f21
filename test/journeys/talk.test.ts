import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { press } from "../support/cards.js";
import { example, startTiller, threadOf, unpaced, until } from "../support/tiller.js";
import { brief, json, plan, reading, step, tool, work } from "./scripted-model.js";
import { team } from "./team.js";

const answers = (text: string) => json({ decision: { kind: "answer", text } });

describe.concurrent("talk", () => {
  const { ask } = team();

  test("a correction typed just before Approve reaches the work, in one call for the burst", async (t) => {
    const changes = [{ message: 2, constraint: "放假到 14 日。", alters: "nothing" }];
    const task = await ask(t, {
      "reply-reader": ({ prompt }) =>
        json({ changes: /Reply 2/.test(prompt) ? changes : [], decidesInWords: false, reply: "" }),
    });
    await task.card("choose:approve");
    task.say("Lunch?", task.slack.people.teammate);
    task.say("同意");
    task.say("等等，改一下：放假到 14 日");
    await task.click("choose:approve");
    expect(textOf(await task.posted("steered"))).toContain("放假到 14 日");
    expect([task.calls("reply-reader").length, task.calls("writer")]).toEqual([1, []]);
    await task.called("navigator-intake", 2);
    await task.click("choose:approve");
    await task.accept();
    expect(task.calls("writer")[0]?.prompt).toContain("放假到 14 日。");
  });

  test("a corrected file with no words withdraws the result, and earlier work is checked against it", async (t) => {
    const desks = (count: number) => [{ name: "desks.txt", content: `There are ${count} desks.` }];
    const task = await ask(t, { "navigator-plan": ({ nth }) => plan([step(`rules-${nth}`)]) }, [
      { text: "The count.", files: desks(12) },
    ]);
    await task.click("choose:approve");
    await task.card("choose:accept");
    task.slack.say({ user: task.user, thread: task.root, text: "", files: desks(40) });
    expect(textOf(await task.posted("steered"))).toContain("Use the newly attached desks-2.txt");
    await task.posted("plan", 2);
    await task.click("choose:approve");
    await task.posted("result", 2);
    expect(task.calls("sceptic")[0]?.prompt).toMatch(/had passed review\s+- Use the newly attached desks-2/);
    expect(task.calls("reply-reader")).toEqual([]);
  });

  test("Request changes switches the format, though no file needs an edit", async (t) => {
    const task = await ask(t, {
      "navigator-intake": ({ prompt }) =>
        brief(["build"], { formats: /a Word file/.test(prompt) ? ["docx"] : [] }),
      writer: ({ nth }) => work(nth === 1 ? { "rules.md": "# Rules\n\nBook a desk.\n" } : {}),
    });
    await task.click("choose:approve");
    await task.fill("choose:requestChanges", { reason: "Make it a Word file instead." });
    expect(textOf(await task.posted("plan", 2))).toContain("Delivered as: Word");
    await task.click("choose:approve");
    expect(await task.file(/^rules\.docx$/)).toMatch(/^PK/);
    expect(task.calls("sceptic")[0]?.prompt).toContain("Code renders the files to: docx.\n\nThe task's");
    await task.accept();
  });

  test("replies that cannot be read are reported, and a second click goes ahead", async (t) => {
    const task = await ask(t, { "reply-reader": () => ({ fault: "http", status: 400, message: "No." }) });
    const card = await task.card("choose:approve");
    const approve = () => press(task.slack, card, "choose:approve", { user: task.user });
    task.say("Hmm");
    await approve();
    await task.posted("repliesUnread");
    expect(task.calls("writer")).toEqual([]);
    await approve();
    await task.card("choose:accept");
  });

  test("an edit of a reply that was only talk can steer", async (t) => {
    const changes = [{ message: 1, constraint: "Forty desks.", alters: "nothing" }];
    const task = await ask(t, {
      "reply-reader": ({ nth }) =>
        nth > 1 ? json({ changes, decidesInWords: false, reply: "" }) : undefined,
    });
    await task.card("choose:approve");
    const message = task.say("Looks right");
    await task.called("reply-reader");
    task.slack.edit(message, "Looks right, but forty desks");
    expect(textOf(await task.posted("steered"))).toContain("Forty desks.");
  });

  test("a mention that is edited into a message is read", async (t) => {
    const task = await ask(t, { "navigator-mention": () => reading("question", { reply: "At the plan." }) });
    await task.card("choose:approve");
    const message = task.say("where are we?", task.slack.people.teammate);
    task.slack.edit(message, "@Tiller where are we?");
    await task.shows(/At the plan\./);
    expect(task.calls("navigator-mention")).toHaveLength(1);
  });

  test("a question is computed from a file, and its sources are checked", async (t) => {
    const files = [{ name: "sales.csv", content: "region,amount\nEast,40\nWest,7\nEast,2\n" }];
    const task = await ask(
      t,
      {
        "navigator-mention": () => reading("lookUp"),
        quick: ({ turn, turns }) =>
          turn === 1
            ? tool("run", {
                command: "awk -F, '/East/ { n += $2 } END { print \"sum=\" n }' _thread/sales.csv",
              })
            : {
                text: `East sold ${/sum=(\d+)/.exec(JSON.stringify(turns))?.[1]}.[^1] It leads.[^2]\n\n[^1]: _thread/sales.csv "East,40"\n[^2]: _thread/sales.csv "North,1"`,
              },
      },
      [{ text: "Our sales", files }],
    );
    await task.card("choose:approve");
    task.say("@Tiller what did East sell?", task.slack.people.teammate);
    expect(textOf(await task.posted("reply"))).toMatch(
      /East sold 42\.\[1\].*\[1\] _thread\/sales\.csv:2.*\[2\] Not confirmed/s,
    );
  });

  test("a direct message continues the conversation", async (t) => {
    const task = await ask(t, {
      "navigator-intake": ({ prompt }) =>
        answers(
          /which is better/.test(prompt) && /Hot desks or fixed/.test(prompt)
            ? "Fixed."
            : "Hot desks or fixed.",
        ),
    });
    await task.card("choose:redo");
    const { slack, user } = task;
    const request = /Write the desk rules for floor \d+/.exec(task.calls()[0]!.prompt)![0];
    const direct = (text: string) => threadOf(slack, slack.say({ user, channel: slack.dm(user), text }));
    await direct(request).card("choose:redo");
    const next = direct("so which is better?");
    await until(async () => expect(textOf(await next.card("choose:redo"))).toContain("Fixed."));
    expect(task.calls()).toHaveLength(3);
  });
});

test("an example runs on its main buttons whatever else is said, and playback says that it cannot read", async () => {
  const { request, answer } = example("leave-policy");
  const thread = await (await startTiller({ env: unpaced })).command(request);
  await thread.card("choose:assume");
  thread.say("One moment");
  thread.say(answer!);
  for (const button of ["choose:approve", "choose:approve", "choose:accept"]) {
    await thread.card(button);
    thread.say("Wait, make it 4 days");
    await thread.click(button);
  }
  await thread.ended();
  expect(thread.text()).toContain("playback, which cannot read replies");
});
