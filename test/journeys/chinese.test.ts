import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { until } from "../support/tiller.js";
import { brief, json, plan, type Script, step, work } from "./scripted-model.js";
import { team } from "./team.js";

const request = (floor: number) => `请为楼层 ${floor} 写一份工位使用规则。`;

/** Latin words other than names of products, people, files and tasks. */
const englishIn = (text: string) =>
  text
    .replaceAll(/\[file:|@U\w+|任务 \w{10}|[\w-]*\.(?:md|dwg|docx|xlsx?|pptx)\b|#[\w-]+|\/tiller \w*/g, "")
    .match(/[A-Za-z]{2,}/g)
    ?.filter((word) => !/^(?:Tiller|Markdown|Word|Excel|PowerPoint|WebP|[A-Z]+)$/.test(word)) ?? [];

const briefed = brief([], {
  title: "工位使用规则",
  language: "Simplified Chinese",
  goal: "制定共享工位的使用规则。",
  criteria: ["写明如何预订工位。"],
  route: [
    { stage: "define", goal: "明确要求。", steps: 1 },
    { stage: "build", goal: "写出规则。", steps: 1 },
  ],
});

const script: Script = {
  "navigator-intake": () => briefed,
  "navigator-plan": ({ stage }) => {
    const path = `${stage}.md`;
    const words = { title: "起草规则", action: "用平实的语言写。", criteria: ["照着就能做。"] };
    const checks = [{ kind: "length" as const, path, unit: "characters" as const, min: 10, max: 500 }];
    return plan([step(stage!, { ...words, checks })], "先起草，再评审。");
  },
  // The first draft fails its check.
  writer: (call) =>
    work({ [`${call.step}.md`]: call.round === 1 ? "待定" : "# 工位\n\n请提前一天预订工位。\n" }, "已写好。"),
  reviewer: () =>
    json({
      criteria: [{ number: 1, evidence: "内容齐全。", quote: "", met: true }],
      earlierIssues: [],
      issues: [{ severity: "low", location: "第一段", problem: "缺少示例。", suggestion: "补一个。" }],
      improvement: "补充示例。",
      score: 90,
    }),
  acceptor: () =>
    json({
      criteria: [{ number: 1, evidence: "第一条就是预订。", quote: "请提前一天预订工位", status: "met" }],
      summary: "规则已写好。",
    }),
};

describe.concurrent("work in Chinese", () => {
  const { ask } = team();

  test("no card of a task has English on it, from before its brief to its end", async (t) => {
    const questions = [{ text: "最多提前几天预订？", suggestions: ["一天"], assumption: "一周。" }];
    const intake: Script[string] = ({ nth }) =>
      nth === 1 ? json({ decision: { kind: "questions", questions } }) : briefed;
    const files = [{ name: "layout.dwg", content: Buffer.from([0, 1, 2, 255, 0, 3]) }];
    const task = await ask(
      t,
      { ...script, "navigator-intake": intake },
      [{ text: "平面图见附件。", files }],
      request,
    );
    for (const button of ["按假设继续", "批准", "批准", "验收通过"]) {
      await task.card(button);
      expect(englishIn(task.text())).toEqual([]);
      await task.click(button);
    }
    await task.ended();
    expect(task.text()).toMatch(/已验收[^]*读不了这类文件[^]*1 条标准达成 1 条/);
    expect(englishIn(task.text())).toEqual([]);
    expect(
      englishIn(
        task
          .messages()
          .map(({ text }) => text)
          .join("\n")
          .replaceAll("<", ""),
      ),
    ).toEqual([]);
  });

  test("a mention with no words goes by its thread, and an answer needs no brief", async (t) => {
    const answer = json({ decision: { kind: "answer", text: "提前一天即可。" } });
    // The vendor finds a task's script by the floor, which here only the thread can name.
    const first = await ask(t, { "navigator-intake": () => answer }, [], request);
    const { slack, user, channel } = first;
    await first.shows(/回答（未经评审）/);
    const root = slack.say({ user, channel, text: /请为楼层 \d+/.exec(first.text())![0] });
    slack.say({ user, thread: root, text: "@Tiller" });
    await until(() => expect(slack.thread(root).map(textOf).join()).toContain("已回答（未经评审）"));
  });

  test("in a Chinese thread, forms, refusals and Home follow each person's own locale", async (t) => {
    const task = await ask(t, script, [], request);
    const { slack } = task;
    const { teammate, chinese } = slack.people;
    slack.invite(task.channel, chinese);
    const card = await task.card("批准");
    await slack.click(card, "批准", { user: teammate });
    await task.toldPrivately(/This decision is not yours/, teammate);
    await slack.click(card, "批准", { user: chinese });
    await task.toldPrivately(/你无权作此决定/, chinese);

    await task.click("驳回");
    expect(textOf(await task.modal())).toContain("What should be different?");
    expect(Object.values(await task.submit({ "What should be different?": " " }))).toEqual([
      "Write a few words, so that Tiller knows why.",
    ]);
    await task.submit({ "What should be different?": "再短一些。" });
    await task.shows(/已驳回[^]*第 2 版/);
    expect(englishIn(task.text())).toEqual([]);

    await slack.openHome({ user: chinese });
    await until(() => expect(textOf(slack.home(chinese)!)).toContain("待我处理"));
  });
});
