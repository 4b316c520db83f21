import { strFromU8, unzipSync } from "fflate";
import { read } from "hucre";
import { describe, expect, test } from "vitest";
import type { Format } from "../../src/core/intake/brief.js";
import { renderChart } from "../../src/documents/write/chart.js";
import { outputsOf } from "../../src/documents/write/outputs.js";
import { safeCsv } from "../../src/documents/write/table.js";
import { Unrenderable } from "../../src/documents/write/unrenderable.js";
import { renderWord } from "../../src/documents/write/word.js";
import { renderWorkbook } from "../../src/documents/write/workbook.js";
import { say } from "../../src/text/sentence.js";

const partsOf = (bytes: Uint8Array) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, part]) => [name, strFromU8(part)]));

const refusal = (work: Promise<unknown>) =>
  work.then(
    () => "rendered",
    (error) => (error instanceof Unrenderable ? say(error.reason) : String(error)),
  );

const sales = "区域,金额\n华东,1200.5\n华南,800\n";
const bars = (more: object = {}) =>
  JSON.stringify({
    data: { url: "sales.csv" },
    mark: "bar",
    encoding: { x: { field: "区域" }, y: { field: "金额", type: "quantitative" } },
    ...more,
  });

describe("Word", () => {
  test("has real headings, lists, tables, links and footnotes", async () => {
    const markdown = [
      "# Plan\n\n**注意：**请看[手册](https://example.com/a?b=1&c=2)。[^1]",
      "3. three\n   - inner\n4. four\n\ntext\n\n1. again",
      "| A | B |\n|---|--:|\n| x<br>y | [12](=total) |",
      "![Sales](sales.csv)",
      '[^1]: https://example.com/source "its words"',
    ].join("\n\n");
    const parts = partsOf(await renderWord(markdown, new Map([["sales.csv", { csv: sales }]])));
    const body = parts["word/document.xml"]!;
    expect(body).toContain('<w:pStyle w:val="Heading1"/>');
    expect(body).not.toMatch(/\*\*|\]\(|\[\^1|&lt;br/);
    expect(new Set(body.match(/<w:numId w:val="\d+"/g)).size).toBe(3);
    expect(parts["word/numbering.xml"]).toContain('<w:start w:val="3"/>');
    expect(body.match(/<w:tblHeader\/>/g)).toHaveLength(2);
    expect(body).toContain(">1,200.5<");
    // LibreOffice cuts a picture down to one line where a line's height has no rule.
    expect(parts["word/styles.xml"]).not.toMatch(/<w:spacing(?![^>]*lineRule)[^>]*w:line=/);
    expect(parts["word/_rels/document.xml.rels"]).toContain("https://example.com/a?b=1&amp;c=2");
    expect(parts["word/footnotes.xml"]).toContain("its words");
    expect(parts["word/_rels/footnotes.xml.rels"]).toContain("https://example.com/source");
  });

  test("keeps markup as text, links only to the web, and drops what XML cannot hold", async () => {
    const parts = partsOf(await renderWord("</w:t> & \u0007 [a](notes/a.md) [b](ms-word:x)", new Map()));
    expect(parts["word/document.xml"]).toContain("&lt;/w:t&gt; &amp;  ");
    expect(parts["word/_rels/document.xml.rels"]).not.toContain("External");
  });
});

describe("Excel", () => {
  test("has real numbers and dates, and no formula", async () => {
    const csv = [
      "day,amount,share,postcode,id,note",
      '2026-03-01,"1,234.50",12.5%,01234,123456789012345678,=1+1',
      "2026-02-30,-$3,,99999,7,@me",
    ].join("\n");
    const bytes = await renderWorkbook([
      { name: "1-a/b", csv },
      { name: "A?b", csv: sales },
    ]);
    const { sheets } = await read(bytes);
    expect(sheets.map(({ name }) => name)).toEqual(["a_b", "A_b (2)"]);
    expect(sheets[0]!.rows.slice(1)).toEqual([
      [new Date("2026-03-01T00:00Z"), 1234.5, 0.125, "01234", "123456789012345678", "=1+1"],
      ["2026-02-30", -3, null, "99999", "7", "@me"],
    ]);
    expect(partsOf(bytes)["xl/worksheets/sheet1.xml"]).not.toContain("<f");
  });

  test("a CSV file is changed only where a spreadsheet would run or garble it", () => {
    expect(safeCsv('a,b\n"x",-1.5\n-,+3%\n')).toBe('a,b\n"x",-1.5\n-,+3%\n');
    expect(safeCsv("a;b\n=1+1;-2+3\n@SUM(A1);5\n")).toBe("a;b\n'=1+1;'-2+3\n'@SUM(A1);5\n");
    expect(safeCsv(sales)).toBe(`\uFEFF${sales}`);
  });
});

describe("a chart", () => {
  const draw = (spec: string, csv = sales) => renderChart(spec, new Map([["sales.csv", csv]]));

  test("draws its Chinese labels, whatever font it asks for", async () => {
    const titled = (text: string) => draw(bars({ title: { text, font: "Comic Sans" } }));
    const [one, same, other] = [await titled("销售"), await titled("销售"), await titled("利润")];
    expect(Buffer.from(one).equals(same)).toBe(true);
    expect(Buffer.from(one).equals(other)).toBe(false);
  });

  test("takes a column's name as it is", async () => {
    const spec = bars().replace("金额", "No. [kg]");
    expect(await refusal(draw(spec, sales.replace("金额", "No. [kg]")))).toBe("rendered");
  });

  test.each([
    ["a glyph that the font lacks", bars({ title: "매출" }), /cannot draw 매 출/],
    ["a misspelt column", bars().replace("金额", "金钱"), /no column "金钱".*区域, 金额/],
    ["words for numbers", bars().replace("金额", "区域"), /no values of its type/],
    ["a filter that leaves nothing", bars({ transform: [{ filter: "false" }] }), /no values|no data/],
    ["values of its own", bars({ data: { values: [{ 金额: 1 }] } }), /drawn from a data file/],
    ["a picture", bars({ mark: "image", encoding: { url: { value: "logo.png" } } }), /cannot hold a picture/],
    ["a huge size", bars({ width: 50_000 }), /over 2000 pixels/],
  ])("is refused for %s", async (_name, spec, expected) => {
    expect(await refusal(draw(spec))).toMatch(expected);
  });
});

describe("what people get", () => {
  const deliver = (files: Record<string, string>, paths: string[], formats: Format[]) =>
    outputsOf(paths, formats, async (path) => (path in files ? Buffer.from(files[path]!) : null));

  test("without Word, Markdown that any viewer shows, with its chart", async () => {
    const report = "Up [5%](=growth), `[a](=b)`.\n\n![Sales](sales.csv)\n\n![Bars](bars.vl.json)\n";
    const files = { "out/report.md": report, "sales.csv": sales, "out/bars.vl.json": bars() };
    const [text, chart] = await deliver(files, ["out/report.md"], []);
    expect(String(text!.bytes)).toMatch(/^Up 5%, `\[a\]\(=b\)`\..*\| 华东 \| 1,200\.5 \|.*\(<bars\.png>\)/s);
    expect([chart!.path, chart!.bytes.toString("latin1", 1, 4)]).toEqual(["out/bars.png", "PNG"]);
  });

  test.each(["/logo.png", "../logo.png", "https://example.invalid/logo.png"])(
    "a document that names %s is a problem, and stays as it was written",
    async (named) => {
      const [output] = await deliver({ "a.md": `![](${named})` }, ["a.md"], ["docx"]);
      expect(output!.path).toBe("a.md");
      expect(say(output!.problem!)).toContain("no file of the workspace");
    },
  );
});
