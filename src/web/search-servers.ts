import { z } from "zod";
import { nothing, type Spend } from "../core/kernel/spend.js";
import type { Hit, SearchProvider } from "../models/web-search.js";
import { sentence, type Text } from "../text/sentence.js";
import { causeOf } from "./download.js";

const searchMs = 20_000;
const braveFee: Spend = { microUsd: 5000, unpricedTokens: 0 };

const words = z.string().catch("");

const SearxngReply = z
  .object({ results: z.array(z.object({ url: words, title: words, content: words })) })
  .transform(({ results }) => results.map(({ content, ...hit }) => ({ ...hit, snippet: content })));

/** `web` is left out when nothing was found. */
const BraveReply = z
  .object({
    web: z
      .object({ results: z.array(z.object({ url: words, title: words, description: words })) })
      .optional(),
  })
  .transform(({ web }) =>
    (web?.results ?? []).map(({ description, ...hit }) => ({ ...hit, snippet: description })),
  );

interface Server {
  name: string;
  url: URL;
  headers: Record<string, string>;
  reply: z.ZodType<Hit[]>;
  fee: Spend;
  /** What to do about an HTTP status, where the server has a known reason for it. */
  remedies: Record<number, Text>;
}

const under = (base: string, path: string): URL => new URL(path, base.replace(/\/*$/, "/"));

export function searxng(base: string): SearchProvider {
  return searchAt({
    name: "SearXNG",
    url: under(base, "search?format=json"),
    headers: {},
    reply: SearxngReply,
    fee: nothing,
    remedies: { 403: sentence("web.enableJson") },
  });
}

export function brave(base: string, key: string): SearchProvider {
  const wrongKey = sentence("web.checkBraveKey");
  return searchAt({
    name: "Brave",
    url: under(base, "res/v1/web/search?count=10&text_decorations=false"),
    headers: { "x-subscription-token": key },
    reply: BraveReply,
    fee: braveFee,
    remedies: { 401: wrongKey, 403: wrongKey, 422: wrongKey },
  });
}

/** The operator named this server, so it may be on a private address. */
function searchAt({ name, url, headers, reply, fee, remedies }: Server): SearchProvider {
  return {
    name,
    worstCase: fee,
    async search(query, _label, signal) {
      const failed = (cause: string, remedy: Text = ""): Text =>
        sentence("web.searchFailed", { name, cause, remedy });
      const asked = new URL(url);
      asked.searchParams.set("q", query);
      try {
        const response = await fetch(asked, {
          headers: { ...headers, accept: "application/json" },
          // A redirect could carry the key and the query to another host.
          redirect: "manual",
          signal: AbortSignal.any([signal, AbortSignal.timeout(searchMs)]),
        });
        if (!response.ok) {
          await response.body?.cancel();
          return {
            ok: false,
            reason: failed(`HTTP ${response.status}`, remedies[response.status]),
            cost: nothing,
          };
        }
        const { data } = reply.safeParse(await response.json().catch(() => null));
        if (data) return { ok: true, hits: data, cost: fee };
        return { ok: false, reason: sentence("web.notResults", { name }), cost: fee };
      } catch (error) {
        return { ok: false, reason: failed(causeOf(error)), cost: fee };
      }
    },
  };
}
