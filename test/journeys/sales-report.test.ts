import iconv from "iconv-lite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readDocument } from "../../src/documents/read/document.js";
import { attachmentsOf } from "../../src/playground/example-attachments.js";
import { loadExamples, play } from "../../src/playground/playback.js";
import { textOf } from "../../src/playground/slack/reading.js";
import type { VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import {
  example,
  nodeAndGitOnly,
  projectRoot,
  startTiller,
  threadOf,
  unpaced,
  until,
} from "../support/tiller.js";
import { review } from "./scripted-model.js";

const { request } = example("sales-report");
const [workbook] = attachmentsOf("sales-report");
const signal = new AbortController().signal;

async function contentsOf(name: string, bytes: Buffer) {
  const document = await readDocument(name, bytes, signal);
  if (!document.ok) throw new Error(`${name} cannot be read.`);
  return document;
}

/** What a model does when told that returns are refunded by half. Playback has no answers for a change. */
function changing(call: VendorCall) {
  const { role, round, turn } = call.label!;
  if (role === "reviewer") {
    const rerun = { name: "run", input: { command: "node 销售.figures.mjs" } };
    return call.turns.length < 2 ? { toolCalls: [rerun] } : review({ ...call, ...call.label!, nth: turn });
  }
  const edit = (path: string, oldText: string, newText: string) => ({
    name: "edit",
    input: { path, oldText, newText },
  });
  const calls =
    round === 1
      ? [
          edit("销售.figures.mjs", "退货金额: sum(returned)", "退货金额: sum(returned) / 2"),
          { name: "run", input: { command: "node 销售.figures.mjs" } },
        ]
      : [edit("第三季度销售分析.md", "86,361.80", "43,180.90")];
  return { toolCalls: [...calls, { name: "finish", input: { summary: "已修改。" } }] };
}

describe("the sales report", () => {
  const calls: VendorCall[] = [];
  const cleanUps: (() => void | Promise<void>)[] = [];
  let tiller: Awaited<ReturnType<typeof startTiller>>;
  beforeAll(async () => {
    const examples = loadExamples(`${projectRoot}/examples`);
    const vendor = await startVendorServer({
      record: false,
      answer(call) {
        calls.push(call);
        return call.label!.step.startsWith("change-") ? changing(call) : play(examples, call);
      },
    });
    const atEnd = (cleanUp: (typeof cleanUps)[number]) => void cleanUps.unshift(cleanUp);
    atEnd(() => vendor.close());
    tiller = await startTiller({
      vendor: vendor.url,
      env: { ...unpaced, PATH: nodeAndGitOnly(atEnd) },
      atEnd,
    });
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });

  async function result(file: { name: string; content: Buffer }) {
    const { slack } = tiller;
    const thread = threadOf(slack, slack.say({ text: `@Tiller ${request}`, files: [file] }));
    await thread.click("choose:approve");
    const card = textOf(await thread.card("choose:accept"));
    await thread.file(/\.xlsx$/);
    await thread.file(/\.docx$/);
    const delivered = () =>
      thread.messages().findLast(({ bot_id, files }) => bot_id && files?.length)!.files!;
    const opened = (name: string) =>
      contentsOf(name, slack.contentOf(delivered().find((one) => one.name === name)!));
    const seen = (role: string) =>
      calls.filter(({ label, prompt }) => label!.role === role && prompt.includes(`_thread/${file.name}`));
    return { thread, card, delivered, opened, seen };
  }

  test("a workbook gives Word, Excel and a chart, after code has caught a wrong figure", async () => {
    const { thread, card, delivered, opened, seen } = await result(workbook!);
    expect(seen("writer").at(-1)!.prompt).toContain(
      "It shows 132.1 万元 for 销售额, but the script gives 1312633.5",
    );
    expect(seen("reviewer")).toHaveLength(1);
    expect(JSON.stringify(seen("reviewer")[0]!.turns)).toContain("image/png");
    expect(card).toContain("131.3 万元 (销售额)");
    expect(
      delivered()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["第三季度销售分析.docx", "销售汇总.xlsx", "月度销售额.png", "销售.figures.mjs"].sort());
    const { text } = await opened("第三季度销售分析.docx");
    expect(text).toMatch(/131\.3 万元.*639,417\.30/s);
    expect(text).not.toContain("(=");
    expect((await opened("销售汇总.xlsx")).tables).toHaveLength(3);

    // A change to the script that the text does not follow is caught as well.
    const user = tiller.slack.people.requester;
    await thread.click("choose:requestChanges");
    await expect.poll(() => tiller.slack.modal(user), { timeout: 60_000 }).toBeDefined();
    await tiller.slack.submit({ reason: "退货只退一半货款。" }, { user });
    expect(textOf(await thread.posted("result", 2))).toContain("43,180.90 元 (退货金额)");
    const [first, second] = seen("writer").filter(({ label }) => label!.step.startsWith("change-"));
    expect(first!.prompt).toContain("退货金额: sum(returned),");
    expect(second!.prompt).toContain("It shows 86,361.80 元 for 退货金额");
    expect(JSON.stringify(seen("reviewer").at(-1)!.turns)).toContain("43180.9");
    await thread.file(/^what-changed\.diff$/);
    await thread.click("choose:accept");
    await thread.ended();
    expect((await opened("第三季度销售分析.docx")).text).toContain("43,180.90 元");
  });

  test.each([
    ["gbk", ",", "$1年$2月$3日", "."],
    ["utf16", ";", "$3.$2.$1", ","],
  ])(
    "saved as %s with %s and dates as %s, it gives the same figures",
    async (encoding, separator, date, point) => {
      const [table] = (await contentsOf(workbook!.name, workbook!.content)).tables;
      const saved = table!.csv
        .replaceAll(",", separator)
        .replaceAll(".", point)
        .replaceAll(/(\d{4})-(\d\d)-(\d\d)/g, date);
      const { card, opened } = await result({
        name: `${encoding}.csv`,
        content: iconv.encode(saved, encoding),
      });
      expect(card).toMatch(/131\.3 万元.*65\.4%.*86,361\.80 元/s);
      expect((await opened("销售汇总.xlsx")).text).toContain("9月,90,570127.1,0.434");
    },
  );

  test("without its workbook, it says how to attach it", async () => {
    const thread = await tiller.command(request, {
      channel: tiller.slack.addChannel("bare", {
        members: [tiller.slack.people.requester, tiller.slack.botUserId],
      }),
    });
    await until(() => expect(thread.text()).toContain("sales-report/attachments"));
  });
});
