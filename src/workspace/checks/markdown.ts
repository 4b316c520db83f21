import { Lexer, walkTokens } from "marked";
import type { Token } from "marked";
import { splitFrontMatter } from "./documents.js";

/** Blocks only: parsing emphasis in every paragraph is the slow part, and no check needs it. */
function blocksOf(text: string): Token[] {
  return new Lexer().blockTokens(splitFrontMatter(text).body.replaceAll("\r\n", "\n"));
}

/** Nearly any text is Markdown, so this looks for the two faults that ruin a rendered document. */
export function markdownProblem(text: string): string | null {
  const blocks = blocksOf(text).filter((block) => block.type !== "space");
  const last = blocks.at(-1);
  const fence = last?.type === "code" ? /^ {0,3}(`{3,}|~{3,})/.exec(last.raw)?.[1] : undefined;
  if (!last || !fence) return null;
  const lines = last.raw.trim().split("\n");
  if (lines.length === 1 || !lines.at(-1)?.trim().startsWith(fence)) {
    return `The code block that starts with "${lines[0]}" is never closed. End it with ${fence}.`;
  }
  return blocks.length === 1
    ? "The whole document is inside one code block. Remove the fence around it."
    : null;
}

export function sectionsProblem(text: string, wanted: string[]): string | null {
  const headings = blocksOf(text).flatMap((block) => (block.type === "heading" ? [String(block.text)] : []));
  const present = new Set(headings.flatMap((heading) => [plain(heading), plain(unnumbered(heading))]));
  const missing = wanted.filter((heading) => !present.has(plain(unnumbered(heading))));
  if (missing.length === 0) return null;
  const list = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");
  return `Add a Markdown heading for each of: ${list(missing)}. Its headings are: ${list(headings.slice(0, 40)) || "none"}.`;
}

/** Without a leading `2.1`, `3)`, `IV.`, `a)` or `一、`. A year is no numbering. */
function unnumbered(heading: string): string {
  const numbering =
    /^(?:\d{1,3}(?:\.\d+)*(?:[):、]|\.(?!\d)|\s)|(?:[ivx]+|[a-z])[.)]\s|[一二三四五六七八九十]+、)/i;
  return heading
    .normalize("NFKC")
    .replace(/^[#*_\s(]+/, "")
    .replace(numbering, "");
}

/** The letters and digits that a reader sees. */
function plain(heading: string): string {
  let text = "";
  void walkTokens(Lexer.lexInline(heading.slice(0, 500)), (token) => {
    if (token.type === "text" || token.type === "codespan") text += token.text;
  });
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Mc}+]+/gu, "");
}
