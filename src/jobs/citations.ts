import type { Citation, CitedText, Origin } from "../core/evidence/citation.js";
import type { Source } from "../core/evidence/source.js";
import { clip } from "../core/kernel/decision.js";
import { pageFileName, sourcesOf } from "../store/sources.js";
import { addressesIn, webAddress } from "../web/addresses.js";
import { decode } from "../workspace/encoding.js";
import { messagesFile } from "../workspace/task-workspace.js";
import { threadFolder } from "../workspace/workspace.js";
import type { JobContext } from "./context.js";
import { findQuotation } from "./quotation.js";

const maxCitations = 20;
const shownLength = 300;

/** `[^1]: source "quotation"`. */
const footnote = /^\[\^(\d{1,3})\]:([^"“]+)["“](.*)["”]\.?$/;

/** Whatever a rendered document shows as a footnote. */
const anyFootnote = /^\[\^([^\]\s]{1,40})\]:(.*)$/;

export interface Footnote {
  number: number;
  /** What stands in its mark, where that is not its number. */
  label?: string;
  /** A path, an address or a connection's name. */
  source: string;
  /** The line that the model gave after a path. It only chooses among several matches. */
  near: number;
  quote: string;
}

/** One text that goes by a source's name. `stored` is null for a file. */
export interface SourceText {
  text: string;
  stored: Source | null;
}

/** Gives each text that was read under a name, newest first, and none if there is no such source. */
export type ReadSource = (source: string) => Promise<SourceText[]>;

export function footnoteOf(line: string): Footnote | null {
  const [, number, named = "", quote = ""] = footnote.exec(line.trim()) ?? [];
  const bare = named
    .replace(/[\s,:]$/, "")
    .trim()
    .replace(/[,:]$/, "")
    .replace(/^[`<]|[`>]$/g, "");
  if (number === undefined || bare === "") return null;
  const address = webAddress(/^\[.*\]\((.*)\)$/.exec(bare)?.[1] ?? bare);
  const [, path = bare, near = "1"] = /^(.*?):(\d+)(?:-\d+)?$/.exec(bare) ?? [];
  return { number: Number(number), source: address ?? path, near: address ? 1 : Number(near), quote };
}

/** Any footnote at all, with all of its words as its source. `place` numbers one with a word for its label. */
export function bareFootnoteOf(line: string, place: number): Footnote | null {
  const [, label, note = ""] = anyFootnote.exec(line.trim()) ?? [];
  if (label === undefined) return null;
  return {
    number: /^\d+$/.test(label) ? Number(label) : place,
    label,
    source: note.trim(),
    near: 1,
    quote: "",
  };
}

/**
 * A document's footnote in a looser form: a word for its label, or a title and a date around its
 * source and quotation. Readers take it for a citation all the same.
 * Its quotation is "" if it only gives an address, which code has no way to confirm.
 */
export function looseFootnoteOf(line: string, place: number): Footnote | null {
  const bare = bareFootnoteOf(line, place);
  if (!bare) return null;
  const { number, label, source: note } = bare;
  const [upToQuotation = ""] = /^.*["”]/.exec(note) ?? [];
  const strict = footnoteOf(`[^1]:${upToQuotation}`);
  const [address] = addressesIn(note.split(/["“]/)[0] ?? "");
  if (strict) return { ...strict, number, label, ...(address && { source: address, near: 1 }) };
  const [source] = addressesIn(note);
  const [, quote = ""] = /["“](.*)["”]/.exec(note) ?? [];
  return source === undefined ? null : { number, label, source, near: 1, quote };
}

/** Looks for a footnote's quotation in its source. `body` is the text that bears its mark. */
export async function checkFootnote(
  note: Footnote,
  body: string,
  read: ReadSource,
): Promise<{ citation: Citation; passage: string; isRead: boolean }> {
  const texts = await read(note.source);
  const [match] = texts.flatMap((text) => locate(note, text) ?? []);
  const citation = {
    number: note.number,
    claim: clip(claimBefore(body, `[^${note.label ?? note.number}]`), shownLength),
    source: clip(note.source, shownLength),
    quote: clip(note.quote, shownLength),
    found: match?.origin ?? null,
  };
  return { citation, passage: match?.passage ?? "", isRead: texts.length > 0 };
}

/** Takes the footnotes off the end of a model's text, and looks for each quotation in its source. */
export async function checkCitations(written: string, read: ReadSource): Promise<CitedText> {
  const lines = written.trim().split("\n");
  const end = lines.findLastIndex((line) => line.trim() !== "" && !bareFootnoteOf(line, 0)) + 1;
  const notes = lines
    .slice(end)
    .flatMap((line) => footnoteOf(line) ?? [])
    .slice(0, maxCitations);
  // One with no source and quotation stays in the text, where nothing says that it was checked.
  const body = lines
    .filter((line, at) => at < end || !footnoteOf(line))
    .join("\n")
    .trimEnd();
  const checked = await Promise.all(notes.map((note) => checkFootnote(note, body, read)));
  return {
    text: notes.reduce((text, { number }) => text.replaceAll(`[^${number}]`, `[${number}]`), body),
    citations: checked.map(({ citation }) => citation),
  };
}

/** Reads what the task has stored, by a source's name or by its page's file, and otherwise a file. */
export function sourceReader(
  { task, blobs }: JobContext,
  readFile: (path: string) => Promise<Buffer | null>,
): ReadSource {
  const read = async (source: string): Promise<SourceText[]> => {
    const named = (await sourcesOf(task, blobs)).filter(
      ({ kind, name }) =>
        name === source || (kind === "page" && source === `${threadFolder}/${pageFileName(name)}`),
    );
    const texts = named.flatMap((stored) =>
      stored.text === null
        ? []
        : blobs.readBytes(stored.text).then((bytes) => ({ text: bytes.toString(), stored })),
    );
    if (texts.length > 0 || webAddress(source) !== null) return Promise.all(texts);
    const bytes = await readFile(source);
    const text = bytes && decode(bytes)?.text;
    return typeof text === "string" ? [{ text, stored: null }] : [];
  };
  const known = new Map<string, Promise<SourceText[]>>();
  return (source) => {
    const texts = known.get(source) ?? read(source);
    known.set(source, texts);
    return texts;
  };
}

/** Checks an answer's citations against what the task has read, and the files that the job's tools could see. */
export function cited(context: JobContext, written: string): Promise<CitedText> {
  const { task, workspace, workspaces } = context;
  return checkCitations(
    written,
    sourceReader(context, (path) => workspaces.read(workspace, task.set.tree, path)),
  );
}

function claimBefore(text: string, mark: string): string {
  const before = text.slice(0, Math.max(0, text.indexOf(mark))).replaceAll(/\[\^\d+\]/g, "");
  return (
    before
      .trimEnd()
      .split(/\n|(?<=[.!?])\s|(?<=[。！？])(?=.)/u)
      .at(-1) ?? ""
  );
}

function locate(
  { source: path, quote, near }: Footnote,
  { text, stored }: SourceText,
): { origin: Origin; passage: string } | null {
  const isThread = !stored && path === `${threadFolder}/${messagesFile}`;
  const lines = isThread ? text.split("\n") : [];
  // In the thread's file, people's words are the quoted lines. The rest is Tiller's own headings.
  const searched = isThread
    ? lines.map((line) => (line.startsWith(">") ? line.slice(1) : "\0")).join("\n")
    : text;
  const match = findQuotation(searched, quote, near);
  if (!match) return null;
  const { line } = match;
  const passage = match.passage.replaceAll("\0", "");
  if (stored) return { origin: originOf(stored), passage };
  if (!isThread) return { origin: { kind: "file", path, line }, passage };
  const heading = lines.slice(0, line).findLastIndex((each) => each.startsWith("## "));
  const author = /^## "((?:[^"\\]|\\.)*)"/.exec(lines[heading] ?? "")?.[1] ?? "";
  return { origin: { kind: "message", author, url: lines[heading + 1] ?? "" }, passage };
}

function originOf({ kind, name, title, readAtMs }: Source): Origin {
  if (kind === "message") return { kind, author: title, url: name };
  return kind === "result" ? { kind, name, readAtMs } : { kind: "page", url: name, readAtMs };
}
