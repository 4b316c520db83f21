import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";

export interface SiteOptions {
  port?: number;
  /** HTML by path, such as `/pricing`. */
  pages: Map<string, string>;
  /** The only key that Brave's endpoint accepts. */
  braveKey?: string;
  /** SearXNG refuses JSON until its operator has turned that format on. */
  searxngJson?: boolean;
  onRequest?(url: URL, headers: IncomingHttpHeaders): void;
}

export interface Site {
  origin: string;
  close(): Promise<void>;
}

interface Reply {
  status: number;
  /** A string is sent as HTML, and anything else as JSON. */
  body: unknown;
}

/** A small web on loopback: some pages, and stand-ins for SearXNG and Brave that search them. */
export async function startSite(options: SiteOptions): Promise<Site> {
  const server = createServer((request, response) => {
    const url = URL.parse(origin + request.url) ?? new URL(origin);
    options.onRequest?.(url, request.headers);
    const { status, body } =
      request.method === "GET" ? replyTo(url, request.headers, options) : { status: 405, body: "" };
    const isHtml = typeof body === "string";
    response.writeHead(status, { "content-type": isHtml ? "text/html; charset=utf-8" : "application/json" });
    response.end(isHtml ? body : JSON.stringify(body));
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function replyTo(url: URL, headers: IncomingHttpHeaders, options: SiteOptions): Reply {
  if (url.pathname === "/search") return searxng(url, options);
  if (url.pathname === "/res/v1/web/search") return brave(url, headers, options);
  const page = options.pages.get(url.pathname);
  return page === undefined ? { status: 404, body: "There is no such page." } : { status: 200, body: page };
}

function searxng(url: URL, { pages, searxngJson = true }: SiteOptions): Reply {
  const query = url.searchParams.get("q");
  if (url.searchParams.get("format") !== "json") return { status: 200, body: "<html>Results</html>" };
  if (!searxngJson) return { status: 403, body: "Forbidden" };
  if (!query) return { status: 400, body: { error: "No query" } };
  const results = search(pages, query, url.origin).map(({ snippet, ...hit }) => ({
    ...hit,
    content: snippet,
  }));
  return { status: 200, body: { query, results } };
}

function brave(url: URL, headers: IncomingHttpHeaders, { pages, braveKey }: SiteOptions): Reply {
  const refuse = (code: string): Reply => ({ status: 422, body: { type: "ErrorResponse", error: { code } } });
  const query = url.searchParams.get("q") ?? "";
  const count = Number(url.searchParams.get("count") ?? 20);
  if (!braveKey || headers["x-subscription-token"] !== braveKey) return refuse("SUBSCRIPTION_TOKEN_INVALID");
  if (query === "" || query.length > 400 || !(count >= 1 && count <= 20)) return refuse("VALIDATION");
  const results = search(pages, query, url.origin)
    .slice(0, count)
    .map(({ snippet, ...hit }) => ({ ...hit, description: snippet }));
  return { status: 200, body: { type: "search", ...(results.length > 0 && { web: { results } }) } };
}

/** The pages that hold a word of the query, those with the most first. */
function search(
  pages: Map<string, string>,
  query: string,
  origin: string,
): { url: string; title: string; snippet: string }[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...pages]
    .map(([path, html]) => ({
      path,
      html,
      score: words.filter((word) => html.toLowerCase().includes(word)).length,
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path, html }) => ({
      url: origin + path,
      title: /<title>([^<]*)/.exec(html)?.[1] ?? path,
      snippet: /<p>([^<]*)/.exec(html)?.[1] ?? "",
    }));
}
