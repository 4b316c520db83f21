import { setTimeout as sleep } from "node:timers/promises";
import type { SlackApi } from "../api.js";
import { limits, megabytes, type Unread, unread } from "../../documents/limits.js";
import type { SlackFile } from "./message.js";

type Download = { ok: true; bytes: Buffer } | Unread;

const maxRedirects = 5;
const attempts = 3;
const timeoutMs = 60_000;
/** Slack hands some downloads on to these, with an address that is signed and needs no token. */
const signedOrigin = /^https:\/\/([\w-]+\.)*slack-(files|edge)\.com$/;

const noAccess = unread(
  "Slack asked for a login instead of giving the file. Check that the app has the files:read scope, and upload the file to this thread.",
);

/** A file's bytes. Throws only once aborted. */
export async function download(api: SlackApi, file: SlackFile, signal: AbortSignal): Promise<Download> {
  if (file.size > limits.fileBytes) return tooLarge(megabytes(file.size));
  for (let attempt = 1; attempt <= attempts; attempt++) {
    if (attempt > 1) await sleep(250 * attempt, undefined, { signal });
    const bounded = AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
    const result = await follow(api, file, bounded).catch(() => null);
    signal.throwIfAborted();
    if (result) return result;
  }
  return unread(`The download from Slack failed ${attempts} times. Upload the file again.`);
}

/** Redirects are followed by hand, so that every hop is checked. Null is worth another attempt. */
async function follow(api: SlackApi, file: SlackFile, signal: AbortSignal): Promise<Download | null> {
  let url = URL.parse(file.url_private_download || file.url_private);
  for (let hop = 0; url && hop <= maxRedirects; hop++) {
    const authorization = api.authorizationFor(url);
    if (!authorization && !signedOrigin.test(url.origin)) {
      if (url.hostname.endsWith(".slack.com")) return noAccess;
      return unread("It is kept outside Slack. Upload a copy to this thread.");
    }
    const headers = authorization ? { authorization } : undefined;
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.ok) return bodyOf(response, file);
    await response.body?.cancel();
    const { status } = response;
    if (status === 429 || status >= 500) return null;
    if (status === 401 || status === 403) return noAccess;
    if (status >= 400) return unread(`Slack would not give the file (HTTP ${status}). Upload it again.`);
    url = URL.parse(response.headers.get("location") ?? "", url.href);
  }
  return unread("Slack gave no working address for it. Upload it again.");
}

async function bodyOf(response: Response, file: SlackFile): Promise<Download> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limits.fileBytes) return tooLarge("larger than Slack said");
    chunks.push(chunk);
  }
  // Slack answers 200 with its login page. A page that someone uploaded has the size that Slack stated.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  return isPage && size !== file.size ? noAccess : { ok: true, bytes: Buffer.concat(chunks) };
}

function tooLarge(size: string): Unread {
  return unread(
    `It is ${size}, and the limit is ${megabytes(limits.fileBytes)}. Upload the part that matters.`,
  );
}
