import { setTimeout as sleep } from "node:timers/promises";
import { limits, type Unread, unread } from "../../documents/limits.js";
import { sentence } from "../../text/sentence.js";
import type { SlackApi } from "../api.js";
import type { SlackFile } from "./message.js";

type Download = { ok: true; bytes: Buffer } | Unread;

const maxRedirects = 5;
const attempts = 3;
const timeoutMs = 60_000;
/** Slack hands some downloads on to these, with an address that is signed and needs no token. */
const signedOrigin = /^https:\/\/([\w-]+\.)*slack-(files|edge)\.com$/;

const noAccess = unread(sentence("files.loginAsked"));

/** A file's bytes. Throws only once aborted. */
export async function download(api: SlackApi, file: SlackFile, signal: AbortSignal): Promise<Download> {
  if (file.size > limits.fileBytes) return tooLarge(file.size);
  for (let attempt = 1; attempt <= attempts; attempt++) {
    if (attempt > 1) await sleep(250 * attempt, undefined, { signal });
    const bounded = AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
    const result = await follow(api, file, bounded).catch(() => null);
    signal.throwIfAborted();
    if (result) return result;
  }
  return unread(sentence("files.downloadFailed", { attempts }));
}

/** Redirects are followed by hand, so that every hop is checked. Null is worth another attempt. */
async function follow(api: SlackApi, file: SlackFile, signal: AbortSignal): Promise<Download | null> {
  let url = URL.parse(file.url_private_download || file.url_private);
  for (let hop = 0; url && hop <= maxRedirects; hop++) {
    const authorization = api.authorizationFor(url);
    if (!authorization && !signedOrigin.test(url.origin)) {
      if (url.hostname.endsWith(".slack.com")) return noAccess;
      return unread(sentence("files.external"));
    }
    const headers = authorization ? { authorization } : undefined;
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.ok) return bodyOf(response, file);
    await response.body?.cancel();
    const { status } = response;
    if (status === 429 || status >= 500) return null;
    if (status === 401 || status === 403) return noAccess;
    if (status >= 400) return unread(sentence("files.downloadRefused", { status }));
    url = URL.parse(response.headers.get("location") ?? "", url.href);
  }
  return unread(sentence("files.noAddress"));
}

async function bodyOf(response: Response, file: SlackFile): Promise<Download> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limits.fileBytes) return tooLarge(null);
    chunks.push(chunk);
  }
  // Slack answers 200 with its login page. A page that someone uploaded has the size that Slack stated.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  return isPage && size !== file.size ? noAccess : { ok: true, bytes: Buffer.concat(chunks) };
}

function tooLarge(bytes: number | null): Unread {
  return unread(sentence("files.tooLarge", { bytes, limitBytes: limits.fileBytes }));
}
