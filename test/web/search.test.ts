import { describe, expect, onTestFinished, test } from "vitest";
import { openCatalog } from "../../src/models/catalog.js";
import { type SiteOptions, startSite } from "../../src/playground/site.js";
import type { VendorAnswer } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { say } from "../../src/text/sentence.js";
import type { ToolContext } from "../../src/tools/tool.js";
import { webSearchTool } from "../../src/tools/web/search.js";
import { WebSettings } from "../../src/web/settings.js";
import { openWeb } from "../../src/web/web.js";

const label = { task: "t", role: "web-search", stage: "", step: "", round: 1, turn: 1 };

function searcherFor(search: unknown, env: Record<string, string>) {
  const web = WebSettings.parse({ channels: ["*"], search });
  return openWeb({ web, models: {} }, openCatalog({}, env), env).searcher!;
}

async function searchWith(search: unknown, env: Record<string, string>) {
  const searcher = searcherFor(search, env);
  const searched = await searcher.search("desk prices & more", label, new AbortController().signal);
  expect(searched.cost.microUsd).toBeLessThanOrEqual(searcher.worstCase.microUsd);
  return { found: searched.ok ? searched.hits : say(searched.reason), microUsd: searched.cost.microUsd };
}

describe.each([
  ["ANTHROPIC", ""],
  ["OPENAI", "/v1"],
])("with only %s_API_KEY", (vendor, path) => {
  async function answering(answer: VendorAnswer) {
    const server = await startVendorServer({ answer: () => answer });
    onTestFinished(() => server.close());
    const env = { [`${vendor}_API_KEY`]: "dummy", [`${vendor}_BASE_URL`]: server.url + path };
    return { ...(await searchWith(undefined, env)), requests: server.requests };
  }

  test("one call holds only the query, and costs a fee on top of its tokens", async () => {
    const hit = { url: "https://a.test/desks", title: "Desks" };
    const { found, microUsd, requests } = await answering({ text: JSON.stringify([hit]) });
    expect(found).toContainEqual({ ...hit, snippet: "" });
    expect(microUsd).toBeGreaterThan(10_000);
    expect(requests).toMatchObject([{ call: { prompt: "desk prices & more", label } }]);
  });

  test.each([
    [{ text: "Try https://made-up.test/" }, /made no search/],
    [{ text: '{"error":"unavailable"}' }, /search failed/],
    [{ fault: "http", status: 401 } as const, /_API_KEY/],
  ])("%j gives no address", async (answer, reason) => {
    expect((await answering(answer)).found).toMatch(reason);
  });
});

describe("a search server", () => {
  const local = { TILLER_MODEL: "ollama:small" };
  async function at(provider: string, options: Partial<SiteOptions>) {
    const pages = new Map([["/desks", "<title>Desks</title><p>Our prices"]]);
    const site = await startSite({ pages, braveKey: "right", ...options });
    onTestFinished(() => site.close());
    return searchWith({ provider, url: site.origin }, { ...local, BRAVE_API_KEY: "right" });
  }
  const hits = [{ url: expect.stringMatching(/\/desks$/), title: "Desks", snippet: "Our prices" }];

  test.each([
    ["searxng", {}, hits, 0],
    ["brave", {}, hits, 5000],
    ["brave", { pages: new Map() }, [], 5000],
    ["searxng", { searxngJson: false }, expect.stringContaining("search.formats"), 0],
    ["brave", { braveKey: "other" }, expect.stringContaining("BRAVE_API_KEY"), 0],
  ])("%s with %j", async (provider, options, found, microUsd) => {
    expect(await at(provider, options)).toEqual({ found, microUsd });
  });

  test("is needed on local models, whatever keys are set, and a missing key stops start-up", () => {
    expect(searcherFor(undefined, { ...local, ANTHROPIC_API_KEY: "dummy" })).toBeNull();
    expect(() => searcherFor("brave", local)).toThrow(/BRAVE_API_KEY/);
    expect(() => searcherFor("openai", local)).toThrow(/web\.search.*OPENAI_API_KEY/);
  });
});

test("a hit that only repeats an address from the query is dropped", async () => {
  const hits = ["https://a.test/?q=secret", "javascript:void(0)", "https://b.test/"].map((url) => ({
    url,
    title: "",
    snippet: "",
  }));
  const context = { web: { search: async () => ({ ok: true, hits }) } } as unknown as ToolContext;
  const { sources } = await webSearchTool.run({ query: "site:a.test/?q=secret" }, context);
  expect(sources!.map(({ name }) => name)).toEqual(["https://b.test/"]);
});
