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
