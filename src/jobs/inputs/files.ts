import { CheckReport, type Run } from "../../core/evidence/check.js";
import { labelOf, reservations, type RunVerdict, runVerdict } from "../../core/evidence/verdict.js";
import { sure } from "../../core/kernel/decision.js";
import type { BytesRef, Ref } from "../../core/kernel/ref.js";
import type { Change, TreeRef } from "../../core/step/tree.js";
import { type Attachment, Material, type Unreadable } from "../../core/thread/material.js";
import { readText } from "../../store/read-blobs.js";
import { failuresOnly } from "../../workspace/checks/failures-only.js";
import { cutMiddle } from "../../workspace/cut.js";
import { decode } from "../../workspace/encoding.js";
import { readableDiff } from "../../workspace/git/patch.js";
import { fileNameOf, messagesFile, tablesOf } from "../../workspace/task-workspace.js";
import { threadFolder } from "../../workspace/workspace.js";
import { say } from "../../text/sentence.js";
import type { JobContext } from "../context.js";
import { abridge, isTable } from "./abridge.js";
import { numberedDiff } from "./numbered-diff.js";
import { holdsOnly, withoutRequest } from "./thread-text.js";

/** A null text is a file that is missing, a folder, or not text. */
export interface FileInput {
  path: string;
  text: string | null;
}

/** Past this many, files are named and left for the role to read. */
const maxFilesInFull = 24;
/** Around each change to code, so that a judge seldom has to open the file. */
const contextLines = 15;
/** A table that was made is judged whole up to this length. */
const wholeTableLength = 24_000;
const passedOutputLength = 600;

/** One file at a time, so that where `keep` shortens each, only one is ever in memory whole. */
export async function readFiles(
  { workspaces, workspace }: JobContext,
  tree: TreeRef,
  paths: string[],
  max = maxFilesInFull,
  keep: (path: string, text: string) => string | Promise<string> = (_, text) => text,
): Promise<FileInput[]> {
  const files: FileInput[] = [];
  for (const path of [...new Set(paths)].slice(0, 10 * max)) {
    const bytes = files.length < max ? await workspaces.read(workspace, tree, path) : null;
    const text = (bytes && decode(bytes)?.text) ?? null;
    files.push({ path, text: text && (await keep(path, text)) });
  }
  return files;
}

/** For a role that can read on: long files are given as outlines, with the parts that `focus` names. */
export function abridgedFiles(
  context: JobContext,
  tree: TreeRef,
  paths: string[],
  focus: string,
): Promise<FileInput[]> {
  return readFiles(context, tree, paths, maxFilesInFull, (path, text) => abridge(path, text, focus));
}

export async function changedPaths(context: JobContext, from: TreeRef, to: TreeRef): Promise<string[]> {
  const changes = await context.workspaces.changes(context.workspace, from, to);
  return changes.filter(({ status }) => status !== "removed").map(({ path }) => path);
}

/** Work as a reviewer sees it: documents in full, and code as a diff with the lines around it. */
export interface ArtifactInput {
  files: FileInput[];
  diff: string;
}

export async function artifactInput(context: JobContext, from: TreeRef, to: TreeRef): Promise<ArtifactInput> {
  const { files, scratchFolder } = await context.workspaces.checkOut(context.workspace, to);
  const before = await files.at(from);
  const changes = files.changesSince(before);
  const documents = changes.filter(({ kind }) => kind === "document");
  const diffOf = (listed: Change[], lines: number): Promise<string> =>
    readableDiff(
      scratchFolder,
      { from: before, to: files, paths: listed.map(({ path }) => path) },
      lines,
    ).then(numberedDiff);
  const written = documents.filter(({ status }) => status !== "removed").map(({ path }) => path);
  const shown = async ({ path, text }: FileInput): Promise<FileInput> => ({
    path,
    text: text && isTable(path) && text.length > wholeTableLength ? await abridge(path, text) : text,
  });
  return {
    files: await Promise.all((await readFiles(context, to, written)).map(shown)),
    diff:
      (await diffOf(
        changes.filter(({ kind }) => kind !== "document"),
        contextLines,
      )) +
      (await diffOf(
        documents.filter(({ status }) => status !== "added"),
        0,
      )),
  };
}

export interface ChecksInput {
  files: CheckReport["files"];
  runs: (Run & { verdict: RunVerdict["kind"] })[];
  sensitive: string[];
  /** What the runs leave unproven, though it fails no check. */
  reservations: string[];
}

export async function checksInput({ blobs }: JobContext, ref: Ref<CheckReport> | null): Promise<ChecksInput> {
  if (ref === null) return { files: [], runs: [], sensitive: [], reservations: [] };
  const report = await blobs.read(ref, CheckReport);
  return {
    ...report,
    reservations: reservations(report).map((text) => say(text)),
    runs: report.runs.map((run) => ({
      ...run,
      command: labelOf(run),
      output: gist(run),
      verdict: runVerdict(run).kind,
    })),
  };
}

/** Passing tests are told by their count. What another command printed may be evidence, so some of it stays. */
function gist(run: Run): string {
  if (run.exitCode !== 0 || run.tests?.failed.length)
    return run.tests ? failuresOnly(run.output) : run.output;
  return run.tests ? "" : cutMiddle(run.output.trim(), passedOutputLength);
}

export function materialOf({ task, blobs }: JobContext): Promise<Material> {
  return blobs.read(sure(task.material, "the thread's material").ref, Material);
}

export interface ThreadInput {
  path: string;
  sizeBytes: number;
  /** The messages; "" if there are none, or if there are digests in their place. */
  text: string;
  digests: string[];
  attachments: {
    path: string;
    sizeBytes: number;
    image: boolean;
    text: string;
    whole: boolean;
    tables: { path: string; about: string }[];
    notices: string[];
  }[];
  unreadable: (Unreadable & { isLink: boolean })[];
}

/** `openingLength` is how much of each attachment is shown. A long table is shown as its profile, and never a long text whole. */
export async function threadInput(context: JobContext, openingLength: number): Promise<ThreadInput> {
  const { task, blobs } = context;
  const { thread, attachments, unreadable } = await materialOf(context);
  const messages = await blobs.readBytes(thread);
  const digests = await Promise.all((task.material?.digests ?? []).map((ref) => readText(blobs, ref)));
  const opening = async (path: string, ref: BytesRef | null): Promise<{ text: string; whole: boolean }> => {
    if (ref === null || openingLength === 0) return { text: "", whole: false };
    const bytes = await blobs.readBytes(ref);
    // A slice of a string keeps all of it in memory. No character takes more than four bytes.
    const all = bytes.toString("utf8", 0, isTable(path) ? undefined : 4 * (openingLength + 1));
    const abridged = isTable(path) || all.length <= openingLength ? await abridge(path, all) : all;
    const text = abridged === all ? all.slice(0, openingLength).toWellFormed() : abridged;
    return { text, whole: text === all };
  };
  const shown: ThreadInput["attachments"] = [];
  for (const file of attachments) {
    shown.push({
      path: `${threadFolder}/${fileNameOf(file)}`,
      sizeBytes: file.sizeBytes,
      image: file.text === null,
      ...(await opening(fileNameOf(file), file.text)),
      tables: tablesOf(file).map(({ path, about }) => ({ path: `${threadFolder}/${path}`, about })),
      notices: file.notices.map((notice) => say(notice)),
    });
  }
  const request = await readText(blobs, task.requests[0] ?? null);
  return {
    path: `${threadFolder}/${messagesFile}`,
    sizeBytes: messages.length,
    text: digests.length > 0 ? "" : withoutRequest(messages.toString(), request),
    digests,
    attachments: shown,
    unreadable: unreadable.map((file) => ({ ...file, isLink: /^https?:\/\//.test(file.name) })),
  };
}

/** For a role that can read the thread and its files when it needs them. Messages that only repeat the request are not offered. */
export async function threadListing(context: JobContext): Promise<ThreadInput> {
  const { task, blobs } = context;
  const thread = await threadInput(context, 0);
  const requests = await Promise.all(task.requests.map((ref) => readText(blobs, ref)));
  const isKnown = thread.digests.length === 0 && holdsOnly(thread.text, requests);
  return { ...thread, sizeBytes: isKnown ? 0 : thread.sizeBytes, text: "", digests: [] };
}

export type Image = Pick<Attachment, "mediaType" | "original"> & { path: string };

export async function imagesOf(context: JobContext): Promise<Image[]> {
  const { attachments } = await materialOf(context);
  return attachments
    .filter(({ text }) => text === null)
    .map((file) => ({ ...file, path: `${threadFolder}/${fileNameOf(file)}` }));
}
