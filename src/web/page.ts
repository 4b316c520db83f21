import { once } from "node:events";
import { Worker } from "node:worker_threads";
import iconv from "iconv-lite";
import { type Unread, unread } from "../documents/limits.js";
import { readDocument } from "../documents/read/document.js";
import { say, sentence } from "../text/sentence.js";
import { download, type Route } from "./download.js";
import type { PageText } from "./html.js";

export type Page = ({ ok: true } & PageText) | Unread;

/** The built script, by a path that holds from src/ as well as from dist/. */
const script = new URL("../../dist/web/html-worker.js", import.meta.url);
const parseMs = 30_000;
const parseMemoryMb = 512;
const maxTitleLength = 150;

/** The text of a page, a PDF or another document on the web. Throws only once `signal` is aborted. */
export async function readPage(address: string, route: Route, signal: AbortSignal): Promise<Page> {
  const got = await download(address, route, signal);
  if (!got.ok) return got;
  const { url, bytes, contentType } = got;
  const mediaType = contentType.replace(/;.*/s, "").trim().toLowerCase();
  const opening = bytes.toString("latin1", 0, 2048);
  const isPdf = opening.startsWith("%PDF-");
  const isHtml =
    /^(text\/html|application\/xhtml\+xml)$/.test(mediaType) || /^\s*<(!doctype )?html/i.test(opening);
  if (isHtml && !isPdf) {
    const charset = /charset=["']?([\w-]+)/i.exec(
      `${contentType} ${/<meta[^<>]*charset[^<>]*/i.exec(opening)?.[0] ?? ""}`,
    )?.[1];
    return parseHtml(
      iconv.decode(bytes, charset && iconv.encodingExists(charset) ? charset : "utf8"),
      signal,
    );
  }
  const name = url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
  const document = await readDocument(isPdf ? "page.pdf" : name, bytes, signal, mediaType);
  if (!document.ok) return document;
  const notices = document.notices.map((notice) => `[${say(notice)}]\n`).join("");
  return { ok: true, title: name.slice(0, maxTitleLength), text: notices + document.text };
}

/** On a thread of its own, so that a heavy page cannot delay a click. */
async function parseHtml(html: string, signal: AbortSignal): Promise<Page> {
  const worker = new Worker(script, {
    workerData: html,
    resourceLimits: { maxOldGenerationSizeMb: parseMemoryMb },
  });
  const timeout = setTimeout(() => worker.emit("error", new Error("It took too long.")), parseMs);
  try {
    const [{ title, text }] = (await once(worker, "message", { signal })) as [PageText];
    if (text === "") return unread(sentence("web.noText"));
    return { ok: true, title: title.slice(0, maxTitleLength).toWellFormed(), text };
  } catch (error) {
    signal.throwIfAborted();
    return unread(sentence("web.unparsed", { cause: (error as Error).message }));
  } finally {
    clearTimeout(timeout);
    await worker.terminate();
  }
}
