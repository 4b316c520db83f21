import { expect, test } from "vitest";
import { read, relationships, zip } from "./fixtures.js";

const text = (words: string) => `<a:p><a:r><a:t>${words}</a:t></a:r></a:p>`;
const shape = (role: string, words: string) =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><p:txBody>${text(words)}</p:txBody></p:sp>`;
const point = (index: number, value: string) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`;

test("slides come in the order shown, with their notes, tables and charts", async () => {
  const deck = zip({
    "ppt/presentation.xml":
      '<p:presentation><p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>',
    "ppt/_rels/presentation.xml.rels": relationships(
      ["a", "slide", "slides/1.xml"],
      ["b", "slide", "/ppt/slides/2.xml"],
    ),
    "ppt/slides/1.xml": `<p:sld show="0"><p:grpSp><p:pic><p:cNvPr descr="Map"/></p:pic></p:grpSp><a:tbl><a:tr><a:tc/><a:tc>${text("5")}</a:tc></a:tr></a:tbl></p:sld>`,
    "ppt/slides/2.xml": `<p:sld>${shape("title", "Results")}${shape("sldNum", "1")}<c:chart r:id="c"/></p:sld>`,
    "ppt/slides/_rels/2.xml.rels": relationships(
      ["n", "notesSlide", "../notes.xml"],
      ["c", "chart", "../chart.xml"],
    ),
    "ppt/notes.xml": `<p:notes>${shape("hdr", "Company")}${shape("body", "Not final")}</p:notes>`,
    "ppt/chart.xml": `<c:chartSpace><c:chart><c:ser><c:tx>${point(0, "Sales")}</c:tx><c:cat>${point(0, "Q1")}${point(1, "Q2")}</c:cat><c:val>${point(1, "8")}</c:val></c:ser></c:chart></c:chartSpace>`,
  });
  const slides = await read("PowerPoint", deck);
  expect(slides.text.split(/\n+/)).toEqual([
    "[Slide 1]",
    "# Results",
    "[Chart]",
    "|  | Q1 | Q2 |",
    "| Sales |  | 8 |",
    "[Speaker notes]",
    "Not final",
    "[Slide 2, hidden]",
    "[Picture not read: Map]",
    "|  | 5 |",
  ]);
  expect(slides.notices).toEqual([expect.stringContaining("1 picture")]);
});

test.each([
  [
    "dates",
    `<c:formatCode>yyyy\\-mm\\-dd</c:formatCode>${point(0, "46027.0")}${point(1, "46058")}`,
    "2026-01-05 | 2026-02-05",
  ],
  [
    "numbers",
    `<c:formatCode>[Red]0 "days"</c:formatCode>${point(0, "46027")}${point(1, "46058")}`,
    "46027 | 46058",
  ],
  [
    "groups",
    `<c:lvl>${point(0, "H1")}${point(1, "H2")}</c:lvl><c:lvl>${point(0, "2025")}</c:lvl>`,
    "H1 2025 | H2 2025",
  ],
])("a chart's labels can be %s", async (_, labels, shown) => {
  const deck = zip({
    "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst></p:presentation>',
    "ppt/_rels/presentation.xml.rels": relationships(["a", "slide", "1.xml"]),
    "ppt/1.xml": '<p:sld><c:chart r:id="c"/></p:sld>',
    "ppt/_rels/1.xml.rels": relationships(["c", "chart", "chart.xml"]),
    "ppt/chart.xml": `<c:chartSpace><c:chart><c:ser><c:cat>${labels}</c:cat><c:val>${point(1, "8")}</c:val></c:ser></c:chart></c:chartSpace>`,
  });
  expect((await read("PowerPoint", deck)).text).toContain(`|  | ${shown} |`);
});
