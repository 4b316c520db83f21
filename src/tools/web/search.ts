import { z } from "zod";
import { clip } from "../../core/kernel/decision.js";
import { say } from "../../text/sentence.js";
import { webAddress } from "../../web/addresses.js";
import { defineTool, refusal } from "../tool.js";

const maxQueryLength = 200;
const maxHits = 8;

/** Its worst case depends on the provider, and is set where a job is given its tools. */
export const webSearchTool = defineTool({
  name: "web_search",
  input: { query: z.string() },
  reach: "read",
  async run({ query }, { web }) {
    if (!web?.search) {
      return refusal(
        "Not searched: an answer makes no search once its thread has read a repository or a connection, since a query could carry their content out. Answer from what you have, and say that a new thread can search.",
      );
    }
    if (query.trim() === "" || query.length > maxQueryLength)
      return refusal(`Give a query of 1 to ${maxQueryLength} characters.`);
    const searched = await web.search(query);
    if (!searched.ok) return { output: say(searched.reason), failed: true, cost: searched.cost };

    const hits = searched.hits
      .flatMap((hit) => {
        const url = webAddress(hit.url);
        return url === null || echoes(url, query) ? [] : { ...hit, url, title: clip(hit.title, 150) };
      })
      .filter(({ url }, i, all) => all.findIndex((other) => other.url === url) === i)
      .slice(0, maxHits);
    const entries = hits.map(({ url, title, snippet }) => `${title}\n${url}\n${clip(snippet, 300)}`.trim());
    return {
      output: entries.join("\n\n") || "Nothing was found.",
      failed: false,
      cost: searched.cost,
      sources: hits.map(({ url, title }) => ({ kind: "hit", name: url, title, text: null })),
    };
  },
});

/** Some engines answer a query that holds an address with that address, which would let a model write its own. */
function echoes(url: string, query: string): boolean {
  return query
    .split(/[\s"']+/)
    .map((word) => word.replace(/^(?:[a-z]+:(?!\d)\/*)+/i, ""))
    .filter((word) => /[/?]./.test(word))
    .some((word) => ["http", "https"].some((scheme) => webAddress(`${scheme}://${word}`) === url));
}
