import { type Catalog, en } from "./en/index.js";
import { zh } from "./zh.js";

/** English is last, since text in other languages often holds English words too. */
export const catalogs: Catalog[] = [zh, en];

/** `name` is a tag, a Slack locale such as `zh-CN`, or a language's name. One with no catalog gets English. */
export function catalogFor(name: string | null | undefined): Catalog {
  const at = ({ language }: Catalog): number => (name ?? "").search(language.names);
  // A brief may say "Chinese, with English terms", so the language that is named first counts.
  return catalogs.filter((catalog) => at(catalog) >= 0).toSorted((a, b) => at(a) - at(b))[0] ?? en;
}

const charactersJudged = 4000;
/** Code, addresses, mentions, file names and quoted phrases do not show what language someone writes in. */
const notProse = /```[^]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|[@#][\w.-]+|[\w-]+(?:[.:/_][\w%?=&#/-]+)+/g;

/**
 * The tag of the catalog for people who wrote this, or "" if it has no words to go by. It serves until a
 * brief names the language, and costs no model call.
 */
export function languageOf(text: string): string {
  if (catalogs.some(({ replies }) => replies.takeUpThread === text)) return "";
  const prose = text.slice(0, charactersJudged).replace(notProse, " ");
  return catalogs.find(({ language }) => language.isUsedIn(prose))?.language.tag ?? "";
}
