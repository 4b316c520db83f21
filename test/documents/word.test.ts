import { expect, test } from "vitest";
import { numeral } from "../../src/documents/read/word/numerals.js";
import { docx, read } from "./fixtures.js";

const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (...inside: string[]) =>
  `<w:p>${inside.map((each) => (each.startsWith("<") ? each : run(each))).join("")}</w:p>`;
const item = (list: number, level: number, text: string) =>
  p(`<w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>`, text);
const level = (at: number, format: string, text: string, more = "") =>
  `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${text}"/></w:lvl>`;
const lines = async (...file: Parameters<typeof docx>) =>
  (await read("Word", docx(...file))).text.split(/\n+/);

const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "chineseCounting", "第%1条")}${level(1, "decimal", "%1.%2", "<w:isLgl/>")}${level(2, "lowerLetter", "(%3)")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride></w:num>`;

test("clauses have the numbers that Word shows", async () => {
  const body = [
    item(1, 0, "甲"),
    p("正文"),
    item(1, 1, "乙"),
    item(1, 2, "丙"),
    item(1, 0, "丁"),
    item(1, 1, "戊"),
    item(2, 0, "己"),
    item(2, 0, "庚"),
  ];
  expect(await lines(body.join(""), { numbering })).toEqual([
    "第一条 甲",
    "正文",
    "  1.1 乙",
    "    (a) 丙",
    "第二条 丁",
    "  2.1 戊",
    "第十条 己",
    "第十一条 庚",
  ]);
});

test("a heading takes its level and its number from its style", async () => {
  const styles = `<w:style w:styleId="1"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style><w:style w:styleId="Own"><w:basedOn w:val="1"/></w:style>`;
  const heading = (style: string) => p(`<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`, "标题");
  expect(await lines(heading("1") + heading("Own"), { numbering, styles })).toEqual([
    "# 第一条 标题",
    "# 第二条 标题",
  ]);
});

test.for<[number, string, string]>([
  [20, "chineseCounting", "二十"],
  [105, "chineseCounting", "一百零五"],
  [115, "japaneseCounting", "百十五"],
  [14, "upperRoman", "XIV"],
  [28, "lowerLetter", "bb"],
  [22, "ordinal", "22nd"],
  [7, "unheardOf", "7"],
])("%i in %s is %s", ([count, format, written]) => {
  expect(numeral(count, format)).toBe(written);
});

test("a tracked change is not agreed text, and a comment names its author and its passage", async () => {
  const body = p(
    "Pay in ",
    '<w:commentRangeStart w:id="7"/><w:del w:author="Seller"><w:r><w:delText>45</w:delText></w:r></w:del>',
    `<w:ins w:author="Seller">${run("1")}</w:ins><w:ins w:author="Seller">${run("0")}</w:ins>`,
    " days",
    '<w:commentRangeEnd w:id="7"/><w:r><w:commentReference w:id="7"/></w:r>',
  );
  const comments = `<w:comment w:id="7" w:author="Buyer">${p("Too soon")}</w:comment>`;
  expect(await lines(body, { comments })).toEqual([
    'Pay in [Tracked change, deleted by Seller: 45][Tracked change, inserted by Seller: 10] days[Comment by Buyer on "10 days": Too soon]',
  ]);
});

test("headers, footers, notes and links are read", async () => {
  const body = `${p(`<w:hyperlink r:id="link">${run("Terms &amp; fees &#8364;")}</w:hyperlink>`, '<w:r><w:footnoteReference w:id="2"/></w:r>')}
<w:sectPr><w:headerReference r:id="header"/><w:footerReference r:id="footer"/></w:sectPr>`;
  const parts = {
    header: p("Draft"),
    footer: p("Internal"),
    footnotes: `<w:footnote w:id="2">${p("Net")}</w:footnote>`,
  };
  expect(await lines(body, parts)).toEqual([
    "[Page header: Draft]",
    "[Terms & fees €](https://example.com/)[^1]",
    "[^1]: Net",
    "[Page footer: Internal]",
  ]);
});

test("equations, form fields and formatting that changes the meaning are kept", async () => {
  const math = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`;
  const field = (data: string) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r>`;
  const body = [
    p(`<m:oMath><m:f><m:num>${math("a+b")}</m:num><m:den>${math("2")}</m:den></m:f></m:oMath>`),
    p(
      field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
      field('<w:checkBox><w:default w:val="0"/></w:checkBox>'),
    ),
    p(
      field(
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Rail"/><w:listEntry w:val="Air"/></w:ddList>',
      ),
    ),
    p(`<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run("Name")}</w:sdtContent></w:sdt>`),
    p(
      "10",
      run("3", '<w:vertAlign w:val="superscript"/>'),
      run(" void", "<w:strike/>"),
      run(" aside", "<w:vanish/>"),
    ),
  ];
  expect(await lines(body.join(""))).toEqual([
    "[Equation: (a+b)/2]",
    "☒☐",
    "Air",
    "[Not filled in: Name]",
    "10^(3) ~~void~~ [Hidden text: aside]",
  ]);
});

test("merged and empty cells keep figures in their columns", async () => {
  const cell = (text: string, span = 1) =>
    `<w:tc><w:tcPr><w:gridSpan w:val="${span}"/></w:tcPr>${p(text)}</w:tc>`;
  const table = `<w:tbl><w:tr>${cell("All", 2)}${cell("9")}</w:tr><w:tr>${cell("a|b")}${cell("")}${cell("4")}</w:tr></w:tbl>`;
  expect(await lines(table)).toEqual(["| All |  | 9 |", "| a\\|b |  | 4 |"]);
});

test("a picture is marked at its place and reported, and a text box is read once", async () => {
  const box = `<w:txbxContent>${p("Aside")}</w:txbxContent>`;
  const { text, notices } = await read(
    "Word",
    docx(
      p(
        "See ",
        '<w:r><w:drawing><wp:docPr descr="Floor plan"/><a:blip/></w:drawing></w:r>',
        " here ",
        `<w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`,
      ),
    ),
  );
  expect(text).toBe("See [Picture not read: Floor plan] here [Text box: Aside]");
  expect(notices).toEqual([expect.stringContaining("1 picture")]);
});

test("a long document's escaped characters are all read", async () => {
  expect(await lines(p("R&amp;D").repeat(3000))).toEqual(Array(3000).fill("R&D"));
});

test("a figure that is raised by its position or its style does not join the one before it", async () => {
  const styles = `<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
    <w:style w:styleId="Void"><w:rPr><w:strike/></w:rPr></w:style>`;
  const body = [
    p(run("10"), run("6", '<w:position w:val="8"/><w:sz w:val="19"/>')),
    p(run("120"), run("1", '<w:rStyle w:val="Up"/>'), run(" 30", '<w:rStyle w:val="Void"/>')),
    p(run("Kept", '<w:rStyle w:val="Void"/><w:strike w:val="0"/><w:position w:val="1"/>')),
  ];
  expect(await lines(body.join(""), { styles })).toEqual(["10^(6)", "120^(1) ~~30~~", "Kept"]);
});
