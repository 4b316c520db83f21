import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { catalogFor, catalogs, languageOf } from "../../src/text/languages.js";

test.for([
  ["zh-CN", "zh-CN"],
  ["zh-TW", "zh-CN"],
  ["Simplified Chinese", "zh-CN"],
  ["中文", "zh-CN"],
  ["Chinese, with English terms", "zh-CN"],
  ["English, with Chinese names", "en"],
  ["ja-JP", "en"],
  ["", "en"],
])("the language named %j gets the catalog %s", ([name, tag]) => {
  expect(catalogFor(name).language.tag).toBe(tag);
});

test.for([
  ["分析一下上季度的销售数据", "zh-CN"],
  ["帮我 review PR #12", "zh-CN"],
  ["@Ann 总结 https://example.com/a/long/english/path 和 q3-sales-report.xlsx", "zh-CN"],
  ["修一下：\n```\nTypeError: cannot read the properties of an undefined value\n```", "zh-CN"],
  ["What does 不可抗力 mean?", "en"],
  ['Translate "请在周五之前提交报销单"', "en"],
  ["売上報告書を作成してください", "en"],
  ["Напиши правила", "en"],
  ["https://example.com/report 👍", ""],
  ...catalogs.map(({ replies }) => [replies.takeUpThread, ""]),
])("the request %j is judged to be in %j", ([text, tag]) => {
  expect(languageOf(text!)).toBe(tag);
});

test("Chinese entries have full-width punctuation", () => {
  const entries = readFileSync("src/text/zh.ts", "utf8").match(/"[^"\n]*"|`[^`\n]*`/g)!;
  // A figure's mark, [shown](=name), is syntax.
  const prose = entries.map((entry) => entry.replaceAll(/\(=\p{sc=Han}*\)/gu, ""));
  expect(prose.filter((entry) => /\p{sc=Han}[,.:;?!()]/u.test(entry))).toEqual([]);
});
