import type { ActionsBlock, ContextBlock, DividerBlock, KnownBlock } from "@slack/types";
import type { Catalog } from "../../text/en/index.js";
import { beginning, type Line, plainText, richText, type Span } from "./lines.js";
import { plain } from "./text.js";

/** A passage of text, which may be cut, or a rule or a row of buttons, which never is. */
export type Part = Line[] | ActionsBlock | DividerBlock;

export const rule: DividerBlock = { type: "divider" };

export interface Fitted {
  blocks: KnownBlock[];
  cut: boolean;
}

/** Slack refuses a message at about 13,200 characters. The rest is for a card's heading and its closure. */
const bodyRoom = 10_500;
/** How Slack measures a message is undocumented, so each element is charged for as well as its text. */
const elementSize = 10;
const ellipsis: Span = { type: "text", text: " […]" };

function sizeOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const own = "text" in value && typeof value.text === "string" ? value.text.length + elementSize : 0;
  return Object.values(value).reduce<number>((sum, inner) => sum + sizeOf(inner), own);
}

const spanSize = (span: Span): number => ("text" in span ? (span.text?.length ?? 0) : 0) + elementSize;

function passageSize(lines: Line[]): number {
  return lines.reduce((sum, { spans }) => spans.reduce((size, span) => size + spanSize(span), sum + 1), 0);
}

function cutTo(lines: Line[], room: number): Line[] {
  const kept: Line[] = [];
  let left = room - spanSize(ellipsis) - 1;
  for (const one of lines) {
    const spans: Span[] = [];
    left -= 1;
    for (const span of one.spans) {
      if (spanSize(span) > left) {
        if (span.type === "text")
          spans.push({ ...span, text: beginning(span.text, Math.max(0, left - elementSize)) });
        return [...kept, { ...one, spans: [...spans, ellipsis] } as Line];
      }
      spans.push(span);
      left -= spanSize(span);
    }
    kept.push(one);
  }
  return kept;
}

/** The most that any one passage may take. Short ones stay whole, and long ones share the rest equally. */
function fairShare(sizes: number[], room: number): number {
  let left = room;
  for (const [i, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - i));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

export function fit(parts: Part[], room: number = bodyRoom): Fitted {
  const passages = parts.filter((part) => Array.isArray(part));
  const rows = parts.filter((part) => !Array.isArray(part));
  const share = fairShare(passages.map(passageSize), room - sizeOf(rows));
  const blocks = parts.flatMap((part): KnownBlock[] =>
    Array.isArray(part) ? richText(passageSize(part) > share ? cutTo(part, share) : part) : [part],
  );
  return { blocks, cut: share !== Infinity };
}

export function wholeText(parts: Part[]): string {
  const passages = parts.filter((part) => Array.isArray(part)).filter((lines) => lines.length > 0);
  return `${passages.map(plainText).join("\n\n")}\n`;
}

/** Small print. */
export function note(text: string): ContextBlock {
  return { type: "context", elements: [plain(text, 500)] };
}

export function cutNote(file: string, t: Catalog): ContextBlock {
  return note(t.hold.shortened({ file }));
}
