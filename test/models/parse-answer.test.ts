import { expect, it } from "vitest";
import { parseAnswer } from "../../src/models/parse-answer.js";
import { inEnglish } from "../../src/text/sentence.js";
import { Plan, plan } from "./setup.js";

const value = { ...plan, note: "Keep ```code``` and PASS as they are" };
const json = JSON.stringify(value);

it.each([
  json,
  `\`\`\`json\n${json}\n\`\`\``,
  `Here it is:\n\`\`\`\n${json}\n\`\`\`\nDone.`,
  JSON.stringify({ ...value, verdict: "Pass", checks: [{ kind: "SECTION", level: "Top" }] }),
])("reads %j", (text) => {
  expect(parseAnswer(text, Plan)).toEqual({ ok: true, value });
});

it.each([
  ["", /empty/],
  ['{"verdict":', /not one JSON object/],
  ["null", /top level/],
  [JSON.stringify({ ...plan, verdict: "fine" }), /verdict: .*"pass"\|"needsWork"/],
  [JSON.stringify({ ...plan, checks: [{ kind: "length" }] }), /checks\[0\].words: .*expected number/],
])("says what is wrong with %j", (text, problem) => {
  expect(inEnglish(parseAnswer(text, Plan))).toEqual({ ok: false, problem: expect.stringMatching(problem) });
});
