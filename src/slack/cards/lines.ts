import type { RichTextBlock, RichTextBlockElement, RichTextText } from "@slack/types";
import { bold, type Inline, type Span, spansOf } from "../../text/rich.js";

export { bold, code, type Inline, italic, joined, type Span, spansOf } from "../../text/rich.js";

/** What cards are written in. Unlike blocks, lines can be cut at any point and written to a file. */
export type Line =
  | { kind: "text" | "quote"; spans: Span[] }
  | { kind: "code"; spans: RichTextText[] }
  | { kind: "item"; spans: Span[]; depth: number; number: number | null };

const maxIndent = 6;

/** A person or a user group. */
export function mention(id: string): Span {
  return id.startsWith("S") ? { type: "usergroup", usergroup_id: id } : { type: "user", user_id: id };
}

export const line = (...parts: Inline[]): Line => ({ kind: "text", spans: spansOf(parts) });
export const quote = (...parts: Inline[]): Line => ({ kind: "quote", spans: spansOf(parts) });
export const codeBlock = (text: string): Line => ({ kind: "code", spans: [{ type: "text", text }] });

export function bullet(...parts: Inline[]): Line {
  return { kind: "item", spans: spansOf(parts), depth: 0, number: null };
}

export function indented(lines: Line[]): Line[] {
  return lines.map((one) => (one.kind === "item" ? { ...one, depth: one.depth + 1 } : one));
}

/** A heading is shown only over something. */
export function headed(heading: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : [line(bold(heading)), ...lines];
}

/** At most `length` UTF-16 units, and never half a character. */
export function beginning(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** Slack refuses empty elements, and each element counts against the size of a message. */
function compact<T extends Span>(spans: T[]): T[] {
  const result: T[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (span.type === "text" && span.text === "") continue;
    const alike = JSON.stringify(last?.style) === JSON.stringify(span.style);
    if (span.type === "text" && last?.type === "text" && alike) last.text += span.text;
    else result.push({ ...span });
  }
  return result;
}

function addItem(elements: RichTextBlockElement[], item: Extract<Line, { kind: "item" }>): void {
  const style = item.number === null ? "bullet" : "ordered";
  const indent = Math.min(item.depth, maxIndent);
  const section = { type: "rich_text_section" as const, elements: compact(item.spans) };
  const last = elements.at(-1);
  if (last?.type === "rich_text_list" && last.style === style && (last.indent ?? 0) === indent) {
    last.elements.push(section);
    return;
  }
  // Slack has no nested lists: an indented one interrupts its parent, which then resumes its count.
  const offset = (item.number ?? 1) - 1;
  elements.push({
    type: "rich_text_list",
    style,
    elements: [section],
    ...(indent > 0 && { indent }),
    ...(offset > 0 && { offset }),
  });
}

/** No block for no text. */
export function richText(lines: Line[]): RichTextBlock[] {
  const elements: RichTextBlockElement[] = [];
  const shown = lines.filter(({ spans }) => spans.some((span) => span.type !== "text" || span.text !== ""));
  for (const one of shown) {
    const type = one.kind === "quote" ? "rich_text_quote" : "rich_text_section";
    const last = elements.at(-1);
    if (one.kind === "item") addItem(elements, one);
    else if (one.kind === "code")
      elements.push({ type: "rich_text_preformatted", elements: compact(one.spans) });
    else if (last?.type !== type) elements.push({ type, elements: compact(one.spans) });
    else
      last.elements.push(...compact([...last.elements.splice(-1), ...spansOf(["\n", one.spans])] as Span[]));
  }
  return elements.length === 0 ? [] : [{ type: "rich_text", elements }];
}

function spanText(span: Span): string {
  if (span.type === "user") return `@${span.user_id}`;
  if (span.type === "usergroup") return `@${span.usergroup_id}`;
  if (span.type === "date") return span.fallback ?? "";
  return span.type === "link" ? span.url : span.text;
}

/** For a message's `text`, where Slack does read markup. So the spans must hold only Tiller's own words. */
export function notification(spans: Span[]): string {
  return spans
    .map((span) => {
      if (span.type === "user") return `<@${span.user_id}>`;
      return span.type === "usergroup" ? `<!subteam^${span.usergroup_id}>` : spanText(span);
    })
    .join("");
}

export function plainText(lines: Line[]): string {
  return lines
    .map((one) => {
      const text = one.spans.map(spanText).join("");
      if (one.kind !== "item") return one.kind === "quote" ? `> ${text}` : text;
      return `${"  ".repeat(one.depth)}${one.number === null ? "-" : `${one.number}.`} ${text}`;
    })
    .join("\n");
}
