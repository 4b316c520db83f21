import { parseDocument, targetOf, type Token } from "../../documents/write/markdown.js";

export interface ShownFigures {
  /** Written `[shown](=name)`. An empty name is the writer's word that no script computes it. */
  marked: { shown: string; name: string }[];
  /** Every other number. */
  unmarked: string[];
  /** The start of a mark that Markdown did not take for one. */
  broken: string | null;
  /** The footnotes, whose quotations hold numbers that come from a source. */
  notes: string;
}

const month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?";
const notFigures = new RegExp(
  [
    /https?:\/\/[!-~]+|\[\^[^\]]*\]/.source,
    // Dates and times, then names such as Q3, SKU-100 and 1.2.3.
    /\d{4}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d[-/]\d\d?\b|\d\d?\/\d\d?\/\d{2,4}|\d\d?:\d\d(?::\d\d)?/.source,
    /(?<![\d.,])(?:\d{4} ?[年년]|(?:\d\d? ?[-–~至到] ?)?\d\d? ?[月日号월일季])/.source,
    `\\b${month} \\d\\d?\\b(?![.,]\\d|%)|(?<![\\d.,])\\d\\d? ${month}\\b`,
    /\b(?!USD|EUR|GBP|CNY|RMB|JPY|CHF)[A-Za-z]+-?\d+(?:[-.]\d+)*|\d{1,2}(?:\.\d{1,2}){2,}/.source,
    /[第图表] ?\d+(?:\.\d+)*|\b\d+(?:st|nd|rd|th)\b|\b(?:[Ss]ection|Table|Figure) \d+(?:\.\d+)*/.source,
  ].join("|"),
  "g",
);
const number =
  /(?:(?<![\w%])[-−])?\p{Sc}?\d+(?:[.,]\d+)*(?: ?(?:[%‰]|[千百]?[万亿]|(?:[mb]illion|thousand|bn|[kKM])\b))?/gu;
const year = /^(?:19|20)\d\d$/;
const headingNumber = /^\d{1,2}(?:\.\d{1,2})*[.)、]? /;

/** The numbers of a text that are no date, name or ordinal. */
export function numbersIn(text: string): string[] {
  // Not NFKC, which would turn the Chinese comma between two numbers into a separator within one.
  const plain = text.replaceAll(/[０-９％]/g, (wide) => wide.normalize("NFKC")).replaceAll(notFigures, " ");
  return (plain.match(number) ?? []).filter((found) => !year.test(found));
}

/** A small whole number is as often a count of sections or of days as a result, so it is listed and never refused. */
export function isMinor(found: string): boolean {
  return /^\d\d?$|^100 ?%$/.test(found);
}

export function shownFigures(markdown: string): ShownFigures {
  const { tokens, footnotes } = parseDocument(markdown);
  const marked: ShownFigures["marked"] = [];
  const proseOf = (inline: Token[]): string => {
    let [prose, open] = ["", false];
    for (const token of inline) {
      const last = marked.at(-1);
      if (token.type === "link_open" && targetOf(token).startsWith("=")) {
        marked.push({ shown: "", name: targetOf(token).slice(1) });
        open = true;
      } else if (token.type === "link_close") {
        prose += " ";
        open = false;
      } else if (open && last) last.shown += token.content;
      else if (token.type === "image") prose += ` ${proseOf(token.children ?? [])} `;
      else prose += token.type === "text" ? token.content : token.nesting === 0 ? " " : "";
    }
    return prose;
  };
  const prose = tokens
    .map(({ children }, at) => {
      const text = proseOf(children ?? []);
      return tokens[at - 1]?.type === "heading_open" ? text.replace(headingNumber, "") : text;
    })
    .join("\n");
  const notes = [...footnotes.values()].map(proseOf).join("\n");
  const broken = prose.indexOf("](=");
  return {
    marked,
    unmarked: numbersIn(prose),
    broken:
      broken < 0
        ? null
        : prose
            .slice(Math.max(0, broken - 20), broken + 30)
            .trim()
            .toWellFormed(),
    notes,
  };
}
