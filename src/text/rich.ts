import type { RichTextLink, RichTextText, RichTextUsergroupMention, RichTextUserMention } from "@slack/types";

/** Slack reads no markup in a `text` element, so a string can never ping or link. Only Tiller makes the others. */
export type Span = RichTextText | RichTextUserMention | RichTextUsergroupMention | RichTextLink;
export type Inline = string | Span | Span[];

export const bold = (text: string): Span => ({ type: "text", text, style: { bold: true } });
export const italic = (text: string): Span => ({ type: "text", text, style: { italic: true } });
export const code = (text: string): Span => ({ type: "text", text, style: { code: true } });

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
