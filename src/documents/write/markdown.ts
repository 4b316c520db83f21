import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

const parser = new MarkdownIt({ maxNesting: 30, linkify: false }).use(cjkFriendly);
parser.normalizeLink = (url) => url;
parser.normalizeLinkText = (url) => url;

export type Token = ReturnType<typeof parser.parse>[number];

export interface ParsedDocument {
  tokens: Token[];
  /** The text of each footnote, by its label. */
  footnotes: Map<string, Token[]>;
}

/** Code comes first in a pattern, so that what is in it is passed over. */
const code = /^ {0,3}(?<fence>`{3,}|~{3,})[^]*?(?:^ {0,3}\k<fence>|(?![^]))|`[^`\n]+`/;
const footnote = /^\[\^(?<label>[^\]\s]{1,40})\]:[ \t]*(?<note>.*)$/;
const frontMatter = /^---\n(?=[\w-]+:)[^]*?\n---\n/;

/** Replaces each match of `pattern` that is not in code. */
export function replaceOutsideCode(
  text: string,
  pattern: RegExp,
  replace: (groups: Record<string, string | undefined>, matched: string) => string,
): string {
  return text.replaceAll(new RegExp(`(?<code>${code.source})|${pattern.source}`, "gm"), (...match) => {
    const groups = match.at(-1) as Record<string, string | undefined>;
    return groups.code ?? replace(groups, match[0]);
  });
}

export function parseDocument(text: string): ParsedDocument {
  const footnotes = new Map<string, Token[]>();
  const plain = text.replaceAll(/\r\n?/g, "\n").replace(frontMatter, "");
  const body = replaceOutsideCode(plain, footnote, ({ label = "", note = "" }) => {
    footnotes.set(label, parser.parseInline(note, {})[0]?.children ?? []);
    return "";
  });
  return { tokens: parser.parse(body, {}), footnotes };
}

/** What the document shows with `![caption](path)`: tables, charts and pictures. */
export function embeddedIn({ tokens }: ParsedDocument): string[] {
  const images = tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === "image");
  return [...new Set(images.map(sourceOf))];
}

export function sourceOf(image: Token): string {
  return String(image.attrGet("src") ?? "");
}

export function targetOf(link: Token): string {
  return String(link.attrGet("href") ?? "");
}
