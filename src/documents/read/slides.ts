import { sentence } from "../../text/sentence.js";
import { type Contents, Refused } from "./contents.js";
import { Gaps } from "./gaps.js";
import { gridText } from "./grid.js";
import { equationText } from "./office/equations.js";
import { chartText, diagramText } from "./office/graphics.js";
import { mainPart, type Part } from "./office/package.js";
import { child, type Element, find, textIn } from "./office/xml.js";
import { numeral } from "./word/numerals.js";

/** Each slide in the order shown, with its notes and comments. The parts' file names are not in that order. */
export function readSlides(bytes: Buffer): Contents {
  const deck = mainPart(bytes, "ppt/presentation.xml");
  const gaps = new Gaps();
  const authors = new Map(
    [...deck.ofType("commentAuthors"), ...deck.ofType("authors")]
      .flatMap(({ root }) => root?.children ?? [])
      .map(({ attributes }) => [attributes.id, attributes.name]),
  );
  const slides = find(child(deck.root, "sldIdLst"), "sldId").map(({ attributes }, index) => {
    const slide = deck.related(attributes["r:id"]);
    if (!slide?.root) throw new Error("A slide is missing.");
    const notes = slide
      .ofType("notesSlide")
      .flatMap((page) =>
        find(page.root, "sp")
          .filter((shape) => roleOf(shape) === "body")
          .map((shape) => paragraphs(shape, page)),
      )
      .join("\n")
      .trim();
    const comments = slide
      .ofType("comments")
      .flatMap(({ root }) => find(root, "cm"))
      .flatMap((comment) => [comment, ...find(comment, "reply")])
      .map((comment) => {
        const said = child(comment, "text")?.text ?? textIn(child(comment, "txBody"));
        return `[Comment by ${authors.get(comment.attributes.authorId) ?? "someone"}: ${said}]`;
      });
    const heading = `[Slide ${index + 1}${/^(0|false)$/.test(slide.root.attributes.show ?? "") ? ", hidden" : ""}]`;
    const shapes = shapeTexts(slide.root, slide, gaps);
    return [heading, ...shapes, notes && `[Speaker notes]\n${notes}`, ...comments].filter(Boolean).join("\n");
  });
  if (slides.length === 0) throw new Refused(sentence("files.empty"));
  return { text: slides.join("\n\n"), tables: [], notices: gaps.notices() };
}

function roleOf(shape: Element): string | undefined {
  return child(shape, "nvSpPr", "nvPr", "ph")?.attributes.type;
}

function shapeTexts(parent: Element, slide: Part, gaps: Gaps): string[] {
  return parent.children.flatMap((element) => {
    switch (element.name) {
      case "sp": {
        const [role, text] = [roleOf(element), paragraphs(element, slide)];
        if (role === "sldNum") return [];
        return text && (role === "title" || role === "ctrTitle") ? `# ${text}` : text;
      }
      case "tbl": {
        const rows = find(element, "tr").map((row) => find(row, "tc").map((cell) => paragraphs(cell, slide)));
        return gridText(rows);
      }
      case "pic":
        return gaps.mark("pictures", find(element, "cNvPr")[0]?.attributes.descr);
      case "oleObj":
        return gaps.mark("objects", element.attributes.name);
      case "chart":
        return chartText(element, slide, gaps).trim();
      case "relIds":
        return diagramText(element, slide, gaps);
      default:
        return shapeTexts(element, slide, gaps);
    }
  });
}

function paragraphs(shape: Element, slide: Part): string {
  const counts: number[] = [];
  const lines = find(shape, "p").flatMap((paragraph) => {
    const text = find(paragraph, "r", "fld", "br", "oMath")
      .map((run) => runText(run, slide))
      .join("");
    if (text.trim() === "") return [];
    const level = Math.min(Number(child(paragraph, "pPr")?.attributes.lvl ?? 0), 8);
    const numbering = child(paragraph, "pPr", "buAutoNum")?.attributes;
    counts.length = level + 1;
    counts[level] = numbering ? (counts[level] ?? 0) + 1 : 0;
    const label =
      numbering && labelOf(numbering.type ?? "", Number(numbering.startAt ?? 1) + counts[level] - 1);
    return `${"  ".repeat(level)}${label ?? ""}${text}`;
  });
  return lines.join("\n");
}

function labelOf(scheme: string, count: number): string {
  const [, kind, letterCase] = /^(alpha|roman)([LU])c/.exec(scheme) ?? [];
  const format = `${letterCase === "U" ? "upper" : "lower"}${kind === "alpha" ? "Letter" : "Roman"}`;
  return `${numeral(count, kind ? format : "decimal")}. `;
}

function runText(run: Element, slide: Part): string {
  if (run.name === "br") return "\n";
  if (run.name === "oMath") return `[Equation: ${equationText(run)}]`;
  const { baseline, strike = "noStrike" } = child(run, "rPr")?.attributes ?? {};
  const address = slide.address(child(run, "rPr", "hlinkClick")?.attributes["r:id"]);
  const raised = Number.parseInt(baseline ?? "0", 10) > 0 ? `^(${textIn(run)})` : textIn(run);
  const text = strike === "noStrike" ? raised : `~~${raised}~~`;
  return address ? `[${text}](${address})` : text;
}
