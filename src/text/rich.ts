import type {
  RichTextDate,
  RichTextLink,
  RichTextText,
  RichTextUsergroupMention,
  RichTextUserMention,
} from "@slack/types";

/** Slack reads no markup in a `text` element, so a string can never ping or link. Only Tiller makes the others. */
export type Span =
  RichTextText | RichTextUserMention | RichTextUsergroupMention | RichTextLink | RichTextDate;
export type Inline = string | Span | Span[];

export const bold = (text: string): Span => ({ type: "text", text, style: { bold: true } });
export const italic = (text: string): Span => ({ type: "text", text, style: { italic: true } });
export const code = (text: string): Span => ({ type: "text", text, style: { code: true } });

const inUtc = (atMs: number): string => `${new Date(atMs).toISOString().slice(0, 16).replace("T", " ")} UTC`;

/** Slack shows it in each reader's own time zone and language. `fallback` is for where it cannot. */
export const date = (atMs: number, fallback: string = inUtc(atMs)): Span => ({
  type: "date",
  timestamp: Math.floor(atMs / 1000),
  format: "{date_long} {time}",
  fallback,
});

export function spansOf(parts: Inline[]): Span[] {
  return parts.flatMap((part) => (typeof part === "string" ? [{ type: "text", text: part }] : part));
}

export function joined(parts: Inline[], separator: string): Span[] {
  return spansOf(parts.flatMap((part, i) => (i === 0 ? [part] : [separator, part])));
}

/** A template for a sentence that holds mentions or styled text. Nothing in it is parsed as markup. */
export function rich(words: TemplateStringsArray, ...values: (Inline | number)[]): Span[] {
  const parts = words.flatMap((word, i) => {
    const value = values[i] ?? "";
    return [word, typeof value === "number" ? String(value) : value];
  });
  return spansOf(parts.filter((part) => part !== ""));
}
