import { extname } from "node:path";
import type { Attachment, Material } from "../../core/thread/material.js";
import { type Unread, unread } from "../../documents/limits.js";
import type { Blobs } from "../../store/blobs.js";
import { sentence } from "../../text/sentence.js";
import type { SlackApi } from "../api.js";
import { failureText } from "../failure-text.js";
import { contentOf, refusalByName } from "./content.js";
import { download } from "./download.js";
import { SlackFile } from "./message.js";
import { patiently } from "./patience.js";

export interface ThreadFiles extends Omit<Material, "thread" | "links"> {
  /** The name given to each file, by its id. */
  names: Map<string, string>;
}

/** `isFetched` is false where the bytes never arrived, which the next read tries again. */
type Outcome = ({ ok: true; attachment: Attachment } | Unread) & { isFetched: boolean };

const maxNotices = 6;

/**
 * Every file ends up attached or named as unreadable, but for an email, whose text is in its message.
 * Files are fetched, read and stored one at a time, so that only one is ever in memory.
 */
export async function readFiles(
  api: SlackApi,
  listed: SlackFile[],
  blobs: Blobs,
  signal: AbortSignal,
  earlier: Material | null = null,
): Promise<ThreadFiles> {
  const files: ThreadFiles = { attachments: [], unreadable: [], fetched: {}, names: new Map() };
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

    // The extension decides how a file is read, and renaming can change it.
    const version = [stub.id, file.size, file.updated, extname(name)].join(" ");
    const unavailable = found.ok ? whyUnavailable(file) : found;
    const read = unavailable
      ? { ...unavailable, isFetched: false }
      : (readEarlier(earlier, version) ?? (await readFile(api, { ...file, name }, blobs, signal)));
    signal.throwIfAborted();
    if (read.isFetched) files.fetched[version] = name;
    if (read.ok) files.attachments.push({ ...read.attachment, name });
    else files.unreadable.push({ id: stub.id, name, reason: read.reason });
  }
  return files;
}

/** The name under which each readable file is kept. A file's version starts with its id. */
export function namesById({ fetched, attachments }: Material): Record<string, string> {
  const readable = Object.entries(fetched).filter(([, name]) =>
    attachments.some((file) => file.name === name),
  );
  return Object.fromEntries(readable.map(([version, name]) => [version.replace(/ .*/, ""), name]));
}

function readEarlier(earlier: Material | null, version: string): Outcome | undefined {
  const name = earlier?.fetched[version];
  const attachment = earlier?.attachments.find((each) => each.name === name);
  if (attachment) return { ok: true, attachment, isFetched: true };
  const refused = earlier?.unreadable.find((each) => each.id !== undefined && each.name === name);
  return refused && { ...unread(refused.reason), isFetched: true };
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

async function readFile(api: SlackApi, file: SlackFile, blobs: Blobs, signal: AbortSignal): Promise<Outcome> {
  const downloaded = refusalByName(file) ?? (await download(api, file, signal));
  if (!downloaded.ok) return { ...downloaded, isFetched: false };
  const { bytes } = downloaded;
  const content = await contentOf(file, bytes, signal);
  if (!content.ok) return { ...content, isFetched: true };

  const original = await blobs.storeBytes(bytes);
  const text = content.text === null ? null : await blobs.storeBytes(Buffer.from(content.text));
  const tables: Attachment["tables"] = [];
  for (const { name, csv, about } of content.tables) {
    signal.throwIfAborted();
    const fileName = uniqueName(
      `${name}.csv`,
      tables.map((table) => table.name),
    );
    tables.push({ name: fileName, csv: await blobs.storeBytes(Buffer.from(csv)), about });
  }
  const more = content.notices.length - maxNotices;
  const notices = [
    ...content.notices.slice(0, maxNotices),
    ...(more > 0 ? [sentence("files.moreNotices", { count: more })] : []),
  ];
  const { mediaType } = content;
  const attachment = { name: file.name, sizeBytes: bytes.length, mediaType, original, text, tables, notices };
  return { ok: true, attachment, isFetched: true };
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
