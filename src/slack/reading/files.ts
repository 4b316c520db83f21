import { extname } from "node:path";
import type { Attachment, Material } from "../../core/thread/material.js";
import { type Unread, unread } from "../../documents/limits.js";
import type { Blobs } from "../../store/blobs.js";
import { sentence } from "../../text/sentence.js";
import type { SlackApi } from "../api.js";
import { failureText } from "../failure-text.js";
import { contentOf, formatOf } from "./content.js";
import { download } from "./download.js";
import { SlackFile } from "./message.js";
import { patiently } from "./patience.js";

export interface ThreadFiles extends Pick<Material, "attachments" | "unreadable"> {
  /** The name given to each file, by its id. */
  names: Map<string, string>;
  textBytes: number;
}

/** Every file ends up attached or named as unreadable, but for an email, whose text is in its message. */
export async function readFiles(
  api: SlackApi,
  listed: SlackFile[],
  blobs: Blobs,
  signal: AbortSignal,
): Promise<ThreadFiles> {
  const files: ThreadFiles = { attachments: [], unreadable: [], names: new Map(), textBytes: 0 };
  for (const stub of listed) {
    const found = await describe(api, stub, signal);
    const file = found.ok ? found.file : stub;
    const name = uniqueName(file.name || file.title || file.id, [...files.names.values()]);
    files.names.set(stub.id, name);
    for (const { filename } of file.attachments) {
      const reason = sentence("files.inEmail");
      files.unreadable.push({ name: uniqueName(filename, []), reason });
    }
    if (stub.mode === "email" && stub.plain_text) continue;

    const read = found.ok ? await readFile(api, { ...file, name }, blobs, signal) : found;
    signal.throwIfAborted();
    if (read.ok) {
      files.attachments.push(read.attachment);
      files.textBytes += read.textBytes;
    } else {
      files.unreadable.push({ id: stub.id, name, reason: read.reason });
    }
  }
  return files;
}

/** In a channel shared with another organisation, a message carries only a stub of its file. */
async function describe(
  api: SlackApi,
  file: SlackFile,
  signal: AbortSignal,
): Promise<{ ok: true; file: SlackFile } | Unread> {
  if (file.file_access !== "check_file_info") return { ok: true, file };
  const reply = await patiently(() => api.call("files.info", { file: file.id }), signal);
  if (reply.ok) return { ok: true, file: SlackFile.parse(reply.value.file ?? {}) };
  return unread(sentence("files.notLookedUp", { failure: failureText(reply) }));
}

async function readFile(
  api: SlackApi,
  file: SlackFile,
  blobs: Blobs,
  signal: AbortSignal,
): Promise<{ ok: true; attachment: Attachment; textBytes: number } | Unread> {
  const format = whyUnavailable(file) ?? formatOf(file.name, file.mimetype);
  if (typeof format !== "string") return format;
  const downloaded = await download(api, file, signal);
  if (!downloaded.ok) return downloaded;
  const content = await contentOf(format, downloaded.bytes, signal);
  if (!content.ok) return content;
  const text = content.text === null ? null : Buffer.from(content.text);
  const attachment = {
    name: file.name,
    sizeBytes: downloaded.bytes.length,
    mediaType: format === "text" && file.mimetype.startsWith("text/") ? file.mimetype : content.mediaType,
    original: blobs.addBytes(downloaded.bytes),
    text: text && blobs.addBytes(text),
  };
  return { ok: true, attachment, textBytes: text?.length ?? 0 };
}

export function isDeleted(file: SlackFile): boolean {
  return file.mode === "tombstone" || ["file_deleted", "file_not_found"].includes(file.file_access);
}

function whyUnavailable(file: SlackFile): Unread | null {
  if (isDeleted(file)) return unread(sentence("files.deleted"));
  if (file.mode === "hidden_by_limit") return unread(sentence("files.hiddenByPlan"));
  if (file.file_access === "access_denied") {
    return unread(sentence("files.denied"));
  }
  if (file.is_external || file.mode === "external") {
    return unread(sentence("files.external"));
  }
  return null;
}

/** Safe as a file name anywhere, and distinct even where case is ignored. Its script is kept. */
function uniqueName(wanted: string, taken: string[]): string {
  const safe = wanted
    .normalize()
    .replace(/[\p{C}\p{Zl}\p{Zp}/\\:*?"<>|]/gu, "_")
    .replace(/^[\s.-]+/, "")
    .trim();
  const extension = /^\.\w{1,10}$/.test(extname(safe)) ? extname(safe) : "";
  // Sixty characters of any script fit the 255 bytes that file systems allow.
  const stem =
    Array.from(safe.slice(0, safe.length - extension.length))
      .slice(0, 60)
      .join("") || "file";
  const used = new Set(taken.map((name) => name.toLowerCase()));
  let name = stem + extension;
  for (let copy = 2; used.has(name.toLowerCase()); copy++) name = `${stem}-${copy}${extension}`;
  return name;
}
