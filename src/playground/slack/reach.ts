import { marked } from "marked";
import { BARE_URL, inlineOfToken, TOKEN, unescape } from "./mrkdwn.js";
import type { Inline } from "./rich-text.js";
import type { Json } from "./shapes.js";

/** Arguments of chat.postMessage, or a stored message. */
interface Sent {
  text?: string;
  blocks?: readonly unknown[];
}

const BARE_BROADCAST = /(?<!\w)@(here|channel|everyone)\b/g;
const BARE_ADDRESS = new RegExp(`${BARE_URL.source}|\\bwww\\.[\\w.-]*\\w`, "g");

/** Every object within a JSON value, the value included. */
export function nodesOf(value: unknown): Json[] {
  if (Array.isArray(value)) return value.flatMap(nodesOf);
  if (typeof value !== "object" || value === null) return [];
  return [value as Json, ...Object.values(value).flatMap(nodesOf)];
}

const tokensIn = (text: string): Inline[] =>
  [...text.matchAll(TOKEN)].map(([, token = ""]) => inlineOfToken(token));

function bareIn(text: string, pattern: RegExp, tokenOf: (found: string) => string): Inline[] {
  const found = unescape(text.replace(TOKEN, " ")).match(pattern) ?? [];
  return found.map((each) => inlineOfToken(tokenOf(each)));
}

const addressesIn = (text: string): Inline[] => bareIn(text, BARE_ADDRESS, (url) => url);
const broadcastsIn = (text: string): Inline[] => bareIn(text, BARE_BROADCAST, (name) => `!${name.slice(1)}`);

// Where Slack's behaviour is not documented (tokens in code, @here in Markdown), the text counts as live.
function liveIn(node: Json): Inline[] {
  const text = String(node.text);
  if (node.type === "mrkdwn")
    return [...tokensIn(text), ...(node.verbatim ? [] : [...addressesIn(text), ...broadcastsIn(text)])];
  if (node.type === "markdown") {
    const links = nodesOf(marked.lexer(text)).flatMap(({ href }): Inline[] =>
      typeof href === "string" ? [{ type: "link", url: href }] : [],
    );
    return [...tokensIn(text), ...broadcastsIn(text), ...links];
  }
  const url = node.url ?? node.image_url;
  return [typeof url === "string" ? { type: "link", url } : (node as Inline)];
}

function liveInMessage({ text = "", blocks }: Sent): Inline[] {
  return [...tokensIn(text), ...addressesIn(text), ...nodesOf(blocks).flatMap(liveIn)];
}

/** Whom a message would notify, each once: ids of people and user groups, and "here", "channel" or "everyone". */
export function pingsOf(message: Sent): string[] {
  const pings = liveInMessage(message).flatMap((inline) => {
    if (inline.type === "user") return [inline.user_id];
    if (inline.type === "usergroup") return [inline.usergroup_id];
    return inline.type === "broadcast" ? [inline.range] : [];
  });
  return [...new Set(pings)];
}

/** Each address that would become a link, or that Slack might fetch for a preview. */
export function linksOf(message: Sent): string[] {
  return [
    ...new Set(liveInMessage(message).flatMap((inline) => (inline.type === "link" ? [inline.url] : []))),
  ];
}
