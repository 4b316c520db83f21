import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import {
  bold,
  bullet,
  codeBlock,
  indented,
  joined,
  type Line,
  line,
  plainText,
  type Span,
  spansOf,
} from "./lines.js";

const maxNesting = 20;
const maxLabelLength = 40;

// A reference would let a short text repeat one long address without end.
const parser = new MarkdownIt({ maxNesting }).use(cjkFriendly).disable("reference");
parser.normalizeLink = (url) => url;
parser.normalizeLinkText = (url) => url;

type Token = ReturnType<typeof parser.parse>[number];
const styles = { strong: "bold", em: "italic", s: "strike" } as const;

/** A link becomes its label and then its address, both as text, so that no label hides a target. */
function inlineSpans(tokens: Token[], heading = false): Span[] {
  const depth = { bold: heading ? 1 : 0, italic: 0, strike: 0 };
  const spans: Span[] = [];
  let address = "";
  const add = (text: string, more: string[] = []): void => {
    const names = [...Object.values(styles).filter((name) => depth[name] > 0), ...more];
    const style = Object.fromEntries(names.map((name) => [name, true]));
    spans.push({ type: "text", text, ...(names.length > 0 && { style }) });
  };
  for (const token of tokens) {
    const { type, tag, content, markup } = token;
    // Double underscores are far more often part of a name such as __init__.py than emphasis.
    if (markup === "__") add(markup);
    else if (tag === "strong" || tag === "em" || tag === "s") depth[styles[tag]] += token.nesting;
    else if (type === "code_inline") add(content, ["code"]);
    else if (type === "softbreak" || type === "hardbreak") add("\n");
    else if (type === "image") add(`${content} (${token.attrGet("src")})`);
    else if (type === "link_open") address = markup === "autolink" ? "" : ` (${token.attrGet("href")})`;
    else add(type === "link_close" ? address : content);
  }
  return spans;
}

/** A grid does not fit a phone, so each row becomes an item whose cells carry their column's name. */
function tableLines([head = [], ...rows]: Span[][][]): Line[] {
  const labels = head.map((cell) => plainText([line(cell)]));
  if (rows.length === 0 || labels.some((label) => label.length > maxLabelLength)) {
    return [line(bold(labels.join(" · "))), ...rows.map((row) => bullet(joined(row, " · ")))];
  }
  const labelled = (cell: Span[], i: number): Span[][] =>
    cell.length === 0 ? [] : [spansOf([bold(labels[i] ? `${labels[i]}: ` : ""), cell])];
  return rows.map((row) => bullet(joined(row.flatMap(labelled), " · ")));
}

/** Where the walk over a document's tokens stands. */
interface Place {
  /** The next number of each open list; null for bullets. */
  lists: (number | null)[];
  itemBegins: boolean;
  quotes: number;
  heading: boolean;
  table: Span[][][] | null;
}

function addInline(lines: Line[], place: Place, spans: Span[]): void {
  const last = lines.at(-1);
  const depth = place.lists.length - 1;
  const kind = place.quotes > 0 ? "quote" : "text";
  if (place.table) {
    place.table.at(-1)?.push(spans);
  } else if (place.itemBegins) {
    const number = place.lists[depth] ?? null;
    lines.push({ kind: "item", spans, depth, number });
    if (number !== null) place.lists[depth] = number + 1;
  } else if (last?.kind === "item" && last.depth === depth) {
    for (const span of spansOf(["\n", spans])) last.spans.push(span);
  } else {
    lines.push({ kind, spans: last?.kind === kind ? spansOf(["\n", spans]) : spans });
  }
  place.itemBegins = false;
}

/** Markdown from a model or a person, as inert lines. */
export function markdown(text: string): Line[] {
  const tokens = parser.parse(text, {});
  // The parser drops what is nested deeper than its limit.
  if (tokens.some(({ level }) => level >= maxNesting - 1)) return [line(text)];
  const lines: Line[] = [];
  const place: Place = { lists: [], itemBegins: false, quotes: 0, heading: false, table: null };
  for (const token of tokens) {
    const { type, tag, nesting } = token;
    if (type === "inline") addInline(lines, place, inlineSpans(token.children ?? [], place.heading));
    else if (tag === "code") lines.push(codeBlock(token.content.trimEnd()));
    else if (type === "bullet_list_open") place.lists.push(null);
    else if (type === "ordered_list_open") place.lists.push(Number(token.attrGet("start") ?? 1));
    else if (tag === "ul" || tag === "ol") place.lists.pop();
    else if (tag === "li") place.itemBegins = nesting > 0;
    else if (tag === "blockquote") place.quotes += nesting;
    else if (type.startsWith("heading")) place.heading = nesting > 0;
    else if (type === "table_open") place.table = [];
    else if (type === "tr_open") place.table?.push([]);
    else if (type === "table_close") {
      for (const row of tableLines(place.table ?? [])) lines.push(row);
      place.table = null;
    }
  }
  return lines;
}

/** For a text that is part of a line: emphasis and code, but no lists or headings. */
export function phrase(text: string): Span[] {
  return inlineSpans(parser.parseInline(text.trim(), {})[0]?.children ?? []);
}

/** A text as a list item. What follows its first paragraph is set under it. */
export function item(text: string): Line[] {
  const [first, ...rest] = markdown(text);
  if (first?.kind !== "text") return first ? [first, ...rest] : [];
  return [bullet(first.spans), ...indented(rest)];
}
