import { clip } from "../../core/kernel/decision.js";

const openingCharacters = { prose: 1500, other: 400 };
const maxEntries = 40;
const maxEntryCharacters = 80;
const maxExcerptCharacters = 4000;
const linesAround = 15;
/** A declaration starts near the margin, and a minified line is not worth matching. */
const scannedCharacters = 200;

const heading = /^(#{1,6}) +(\S.*)/;
/** The usual ways to declare something, with its indentation and its name. They need not be exact. */
const declarations = [
  /^(\s*)(?:describe|test|it)\(["'`](.+?)["'`]/,
  /^(\s*)(?:[\w()]+ )*?(?:function\*?|class|interface|enum|struct|trait|impl|module|def|fn|func(?: \([^)]*\))?) +([\w$]+)/,
  /^()(?:export )?(?:const|let|var|type) +([\w$]+)/,
  /^(\s{0,4})(?!\s|(?:if|for|while|switch|catch|return|else)\b)(?:[\w<>[\],*]+ )*?([\w$#]+)\([^;]*\)[^;=]*\{$/,
  /^(\s{0,2})(?:[\w$.]+\.)?"?([\w$-]+)"?(?: = function\b|:(?: [[{])?$)/,
];

interface Entry {
  /** Counted from 0. */
  line: number;
  depth: number;
  name: string;
}

/** A long text's opening, and its headings or declarations with their line numbers, as `read` counts them. */
export function outline(
  text: string,
  { isProse, focus, cited }: { isProse: boolean; focus: string; cited: number[] },
): string {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const entries = lines.flatMap((content, line): Entry[] => {
    const start = content.slice(0, scannedCharacters);
    const patterns = isProse ? [heading] : /^\s*(\/\/|\/?\*|# )/.test(start) ? [] : declarations;
    const [, indent = "", name] = patterns.map((pattern) => pattern.exec(start)).find(Boolean) ?? [];
    return name === undefined ? [] : [{ line, depth: indent.length, name }];
  });
  const listed = entries
    .toSorted((a, b) => a.depth - b.depth)
    .slice(0, maxEntries)
    .sort((a, b) => a.line - b.line);
  const more = entries.length - listed.length;
  return [
    `[Not the whole file, which has ${lines.length} lines. Search it, or read the lines that you need. It opens:]`,
    `${text.slice(0, openingCharacters[isProse ? "prose" : "other"]).toWellFormed()}…`,
    ...(listed.length > 0 ? ["[Outline, by line:]"] : []),
    ...listed.map(({ line, name }) => `${line + 1} ${clip(name, maxEntryCharacters)}`),
    ...(more > 0 ? [`[and ${more} more]`] : []),
    ...excerpts(lines, [...around(cited), ...named(entries, focus)]),
  ].join("\n");
}

/** Counted from 0, and without `end`. */
interface Span {
  start: number;
  end: number;
}

function around(cited: number[]): Span[] {
  return cited.map((line) => ({ start: Math.max(0, line - 1 - linesAround), end: line + linesAround }));
}

function named(entries: Entry[], focus: string): Span[] {
  const words = new Set(focus.match(/[\w$]{4,}/g));
  return entries.flatMap(({ line, depth, name }, i) => {
    if (!words.has(name)) return [];
    return { start: line, end: entries.find((next, j) => j > i && next.depth <= depth)?.line ?? Infinity };
  });
}

/** The parts that the work at hand names, which saves the turn that would read them. */
function excerpts(lines: string[], spans: Span[]): string[] {
  const shown: string[] = [];
  let room = maxExcerptCharacters;
  let shownTo = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(span.start, shownTo);
    const excerpt = lines.slice(start, span.end).join("\n").trimEnd();
    if (excerpt === "" || excerpt.length > room) continue;
    room -= excerpt.length;
    shownTo = span.end;
    shown.push(`[From line ${start + 1}, exactly:]`, excerpt);
  }
  return shown;
}
