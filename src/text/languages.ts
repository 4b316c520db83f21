import { type Catalog, en } from "./en/index.js";

/** By the first part of a language tag. */
const catalogs = new Map<string, Catalog>([["en", en]]);

/** `tag` is a language tag or a Slack locale, such as `zh-CN`. A language with no catalog gets English. */
export function catalogFor(tag: string | null | undefined): Catalog {
  return catalogs.get(tag?.split("-")[0]?.toLowerCase() ?? "") ?? en;
}
