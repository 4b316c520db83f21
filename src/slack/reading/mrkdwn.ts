import { codeBlock, joined, link } from "./markdown.js";

/** The name of a user, channel or user group, by its id. A `Map` will do. */
export interface Names {
  get(id: string): string | undefined;
}

export function mention(sign: "@" | "#", id: string, names: Names, label = ""): string {
  return `${sign}${names.get(id) || label.replace(/^[@#]/, "") || id}`;
}

/** Undoes Slack's escaping. One pass, so that a typed "&lt;" (sent as "&amp;lt;") stays as typed. */
export function decodeEntities(text: string): string {
  return text.replace(/&(amp|lt|gt);/g, (_, name) => (name === "amp" ? "&" : name === "lt" ? "<" : ">"));
}

/**
 * A message's `text`, a mrkdwn object or a command's text, as Markdown. Asterisks and tildes stay
 * as typed: they read as emphasis either way, and rewriting them would damage globs and sums.
 */
export function mrkdwnText(text: string, names: Names): string {
  const parts = text.split(/```([\s\S]+?)```/);
  if (parts.length === 1) return decode(text, names, link);
  // Slack lets a fence share a line with prose or code. Markdown needs it on a line of its own.
  const decoded = parts.map((part, index) => {
    const inner = part.replace(/^\n|\n$/g, "");
    return index % 2 === 0 ? decode(inner, names, link) : codeBlock(decode(inner, names, asTyped));
  });
  return joined(decoded, "\n");
}

function asTyped(url: string, label: string): string {
  return label || url;
}

function decode(text: string, names: Names, showLink: typeof link): string {
  return text.replace(
    /<([^<>|\s]+)(?:\|([^<>]*))?>|&(?:amp|lt|gt);/g,
    (whole, target?: string, rawLabel = "") => {
      if (target === undefined) return decodeEntities(whole);
      const label = decodeEntities(String(rawLabel));
      if (target.startsWith("@")) return mention("@", target.slice(1), names, label);
      if (target.startsWith("#")) return mention("#", target.slice(1), names, label);
      if (target.startsWith("!subteam^")) return mention("@", target.slice("!subteam^".length), names, label);
      if (target.startsWith("!date^")) return label || dateText(Number(target.split("^")[1]));
      if (target.startsWith("!")) return `@${target.slice(1)}`;
      // Apps do not always escape, and their `List<String>` is no link.
      return /^[a-z][\w+.-]*:/i.test(target)
        ? showLink(decodeEntities(target), label)
        : decodeEntities(whole);
    },
  );
}

/** Seconds since 1970 as "2026-01-31 09:30 UTC". */
export function dateText(seconds: number): string {
  const date = new Date(seconds * 1000);
  if (Number.isNaN(date.getTime())) return "an unknown time";
  return `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
