import type { Inline, Passage } from "./rich-text.js";

type Style = NonNullable<Inline["style"]>;

export const TOKEN = /<([^<>\n]+)>/g;
export const BARE_URL = /\bhttps?:\/\/[^\s<>]*[^\s<>.,;:!?)'"*_~`]/g;

const MARKS: Record<string, keyof Style> = { "*": "bold", _: "italic", "~": "strike" };
const SPAN =
  /<(?<token>[^<>\n]+)>|`(?<code>[^`\n]+)`|(?<![\p{L}\p{N}]):(?<emoji>[a-z0-9_+-]+):|(?<![\p{L}\p{N}])(?<mark>[*_~])(?<marked>\S(?:[^\n]{0,1000}?\S)??)\k<mark>(?![\p{L}\p{N}])/gu;

export const escape = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
export const unescape = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

/** What stands between angle brackets: a mention, a date or a link. */
export function inlineOfToken(token: string): Inline {
  const [target = "", ...rest] = unescape(token).split("|");
  const label = rest.join("|");
  const [name = "", argument = "", format = ""] = target.slice(1).split("^");
  if (target.startsWith("@")) return { type: "user", user_id: name };
  if (target.startsWith("#")) return { type: "channel", channel_id: name };
  if (!target.startsWith("!")) return { type: "link", url: target, ...(label && { text: label }) };
  if (name === "subteam") return { type: "usergroup", usergroup_id: argument };
  if (name === "date") return { type: "date", timestamp: Number(argument), format, fallback: label };
  if (name === "here" || name === "channel" || name === "everyone") return { type: "broadcast", range: name };
  return { type: "text", text: `<${label || name}>` };
}

function inlinesOf(text: string, style?: Style): Inline[] {
  const inlines: Inline[] = [];
  const add = (inline: Inline): number => inlines.push({ ...(style && { style }), ...inline });
  let end = 0;
  for (const match of text.matchAll(SPAN)) {
    if (match.index > end) add({ type: "text", text: unescape(text.slice(end, match.index)) });
    end = match.index + match[0].length;
    const { token, code, emoji, mark = "", marked = "" } = match.groups ?? {};
    const emphasis = MARKS[mark];
    if (token) add(inlineOfToken(token));
    else if (code) add({ type: "text", text: unescape(code), style: { ...style, code: true } });
    else if (emoji) add({ type: "emoji", name: emoji });
    else if (emphasis && !style?.[emphasis])
      inlines.push(...inlinesOf(marked, { ...style, [emphasis]: true }));
    else add({ type: "text", text: unescape(match[0]) });
  }
  if (end < text.length) add({ type: "text", text: unescape(text.slice(end)) });
  return inlines;
}

/** Splits by a pattern with one group, without the line breaks that only set the parts apart. */
function partsOf(text: string, pattern: RegExp): { text: string; matched: boolean }[] {
  return text
    .split(pattern)
    .map((part, index) => ({ text: part.replace(/^\n|\n$/g, ""), matched: index % 2 === 1 }))
    .filter((part) => part.text);
}

/** Slack's markup as the rich text that it stands for. */
export function passagesOf(mrkdwn: string): Passage[] {
  return partsOf(mrkdwn, /```([^]+?)```/).flatMap((part): Passage[] => {
    if (part.matched)
      return [{ type: "rich_text_preformatted", elements: [{ type: "text", text: unescape(part.text) }] }];
    return partsOf(part.text, /((?:^(?:&gt;|>).*\n?)+)/m).map(({ text, matched }) =>
      matched
        ? { type: "rich_text_quote", elements: inlinesOf(text.replace(/^(?:&gt;|>) ?/gm, "")) }
        : { type: "rich_text_section", elements: inlinesOf(text) },
    );
  });
}

/** What Slack's composer sends for typed text. `tokens` maps "@name" and "#name", in lower case, to their tokens. */
export function mrkdwnOfTyped(typed: string, tokens: Map<string, string>): string {
  const special = new RegExp(
    `\`\`\`[^]+?\`\`\`|\`[^\`\\n]+\`|(${BARE_URL.source})|(?<![\\w/])[@#][\\w-]+|[&<>]`,
    "g",
  );
  return typed.replace(special, (found, url) =>
    url ? `<${escape(found)}>` : (tokens.get(found.toLowerCase()) ?? escape(found)),
  );
}
