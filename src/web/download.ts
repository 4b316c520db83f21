import { once } from "node:events";
import { type Unread, unread } from "../documents/limits.js";
import { sentence } from "../text/sentence.js";
import { webAddress } from "./addresses.js";
import { allowedIps } from "./guard.js";
import type { Network, Reply } from "./network.js";

export interface DownloadLimits {
  redirects: number;
  bytes: number;
  /** For the whole download, redirects included. */
  ms: number;
}

export const downloadLimits: DownloadLimits = { redirects: 5, bytes: 10 * 2 ** 20, ms: 30_000 };

export interface Downloaded {
  ok: true;
  /** Where the redirects ended. */
  url: URL;
  contentType: string;
  bytes: Buffer;
}

export interface Route {
  network: Network;
  privateHosts: string[];
  limits: DownloadLimits;
}

/** Gets what is at an address, checking the host before each request. Throws only once `signal` is aborted. */
export async function download(
  address: string,
  route: Route,
  signal: AbortSignal,
): Promise<Downloaded | Unread> {
  signal.throwIfAborted();
  const timer = new AbortController();
  const stop = (): void => timer.abort();
  const timeout = setTimeout(stop, route.limits.ms);
  signal.addEventListener("abort", stop);
  try {
    return await follow(address, route, timer.signal);
  } catch (error) {
    signal.throwIfAborted();
    if (timer.signal.aborted) return unread(sentence("web.tooSlow", { seconds: route.limits.ms / 1000 }));
    return unread(sentence("web.unreachable", { cause: causeOf(error) }));
  } finally {
    clearTimeout(timeout);
    signal.removeEventListener("abort", stop);
  }
}

/** The code of a failed connection, which `fetch` wraps in an error that says only "fetch failed". */
export function causeOf(error: unknown): string {
  const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
  return String(cause?.code ?? cause?.message ?? message);
}

async function follow(first: string, route: Route, signal: AbortSignal): Promise<Downloaded | Unread> {
  const { network, privateHosts, limits } = route;
  let address = webAddress(first);
  for (let redirects = 0; redirects <= limits.redirects; redirects++) {
    if (address === null) return unread(sentence("web.notAnAddress"));
    const url = new URL(address);
    const allowed = await untilAborted(allowedIps(url, privateHosts, network), signal);
    if (!allowed.ok) return allowed;
    const reply = await network.get(url, allowed.ips, signal);
    try {
      const location = reply.status >= 300 && reply.status < 400 ? reply.header("location") : null;
      if (location === null) return await contentOf(url, reply, limits.bytes);
      address = webAddress(URL.parse(location, url.href)?.href ?? "");
    } finally {
      await reply.close();
    }
  }
  return unread(sentence("web.tooManyRedirects", { limit: limits.redirects }));
}

/** The system's DNS lookup cannot be cancelled, only left behind. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  return Promise.race([work, once(signal, "abort").then(() => Promise.reject(signal.reason))]);
}

async function contentOf(url: URL, reply: Reply, limitBytes: number): Promise<Downloaded | Unread> {
  const { status } = reply;
  if (status === 401 || status === 403) return unread(sentence("web.forbidden", { status }));
  if (status < 200 || status >= 300) return unread(sentence("web.status", { status }));
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    size += chunk.length;
    if (size > limitBytes) return unread(sentence("web.tooLarge", { megabytes: limitBytes / 2 ** 20 }));
    chunks.push(chunk);
  }
  return { ok: true, url, contentType: reply.header("content-type") ?? "", bytes: Buffer.concat(chunks) };
}
