import MarkdownIt from "markdown-it";
import { sentence, type Text } from "../../text/sentence.js";
import { splitFrontMatter } from "./documents.js";

// Blocks only: parsing emphasis in every paragraph is the slow part, and no check needs it.
const blockParser = new MarkdownIt({ html: true }).disable("inline");
const inlineParser = new MarkdownIt({ html: true });

/** Nearly any text is Markdown, so this looks for the two faults that ruin a rendered document. */
export function markdownProblem(text: string): Text | null {
  const { body } = splitFrontMatter(text);
  const tokens = blockParser.parse(body, {});
  const last = tokens.at(-1);
  if (last?.type !== "fence" || !last.map) return null;
  const lines = body
    .split(/\r\n?|\n/)
    .slice(...last.map)
    .map((line) => line.trim());
  if (lines.length === 1 || !lines.at(-1)?.startsWith(last.markup)) {
    return sentence("checks.openFence", { opening: lines[0] ?? "", fence: last.markup });
  }
  return tokens.length === 1 ? sentence("checks.allFenced") : null;
}

export function sectionsProblem(text: string, wanted: string[]): Text | null {
  const headings = blockParser
    .parse(splitFrontMatter(text).body, {})
    .filter((_, at, tokens) => tokens[at - 1]?.type === "heading_open")
    .map(({ content }) => content);
  const present = new Set(headings.flatMap((heading) => [plain(heading), plain(unnumbered(heading))]));
  const missing = wanted.filter((heading) => !present.has(plain(unnumbered(heading))));
  if (missing.length === 0) return null;
  return sentence("checks.missingSections", { missing, present: headings.slice(0, 40) });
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
  return inlineParser
    .parseInline(heading.slice(0, 500), {})
    .flatMap(({ children }) => children ?? [])
    .flatMap(({ type, content }) => (type === "text" || type === "code_inline" ? content : []))
    .join("")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Mc}+]+/gu, "");
}
