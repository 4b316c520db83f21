import { type Catalog, en } from "./en/index.js";

const catalogs: Catalog[] = [en];

/** `name` is a tag, a Slack locale such as `zh-CN`, or a language's name. One with no catalog gets English. */
export function catalogFor(name: string | null | undefined): Catalog {
  return catalogs.find(({ language }) => language.names.test(name ?? "")) ?? en;
}
