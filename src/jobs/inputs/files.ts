import { isUtf8 } from "node:buffer";
import { CheckReport, type Run } from "../../core/evidence/check.js";
import { labelOf, reservations, type RunVerdict, runVerdict } from "../../core/evidence/verdict.js";
import { sure } from "../../core/kernel/decision.js";
import type { BytesRef, Ref } from "../../core/kernel/ref.js";
import type { FileKind, TreeRef } from "../../core/step/tree.js";
import { type Attachment, Material, type Unreadable } from "../../core/thread/material.js";
import { readText } from "../../store/read-blobs.js";
import { fileNameOf, messagesFile } from "../../workspace/task-workspace.js";
import { threadFolder } from "../../workspace/workspace.js";
import { say } from "../../text/sentence.js";
import type { JobContext } from "../context.js";

/** A null text is a file that is missing, a folder, or not text. */
export interface FileInput {
  path: string;
  text: string | null;
}

/** Past this many, files are named and left for the role to read. */
const maxFilesInFull = 24;
const shortFileLength = 6000;

export function readFiles(
  { workspaces, workspace }: JobContext,
  tree: TreeRef,
  paths: string[],
  max = maxFilesInFull,
): Promise<FileInput[]> {
  return Promise.all(
    [...new Set(paths)].slice(0, 10 * max).map(async (path, i) => {
      const bytes = i < max ? await workspaces.read(workspace, tree, path) : null;
      return { path, text: bytes && isUtf8(bytes) ? bytes.toString() : null };
    }),
  );
}

export async function changedPaths(context: JobContext, from: TreeRef, to: TreeRef): Promise<string[]> {
  const changes = await context.workspaces.changes(context.workspace, from, to);
  return changes.filter(({ status }) => status !== "removed").map(({ path }) => path);
}

/** Work as a judge sees it: documents in full, and code as a diff with the short files that it edits. */
export interface ArtifactInput {
  files: FileInput[];
  diff: string;
}

export async function artifactInput(context: JobContext, from: TreeRef, to: TreeRef): Promise<ArtifactInput> {
  const { workspaces, workspace } = context;
  const changes = await workspaces.changes(workspace, from, to);
  const documents = changes.filter(({ kind, status }) => kind === "document" && status !== "removed");
  const diffed = changes.filter(({ kind, status }) => kind !== "document" || status !== "added");
  const kinds: FileKind[] = [...new Set(diffed.map(({ kind }) => kind))];
  const edited = diffed.filter(({ kind, status }) => kind !== "document" && status === "changed");
  const surroundings = await readFiles(
    context,
    to,
    edited.map(({ path }) => path),
  );
  return {
    files: [
      ...(await readFiles(
        context,
        to,
        documents.map(({ path }) => path),
      )),
      ...surroundings.filter(({ text }) => text !== null && text.length <= shortFileLength),
    ],
    diff: kinds.length > 0 ? await workspaces.diff(workspace, from, to, kinds) : "",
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
      output: gist(run.output),
      verdict: runVerdict(run).kind,
    })),
  };
}

/** Most of a TAP stream is timings and headings, which repeat each test's name and tell a role nothing. */
function gist(output: string): string {
  return output.replaceAll(/^ *(# Subtest: .*|(# )?duration_ms:? .*|type: '\w+'|---|\.\.\.)\n/gm, "");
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
  attachments: { path: string; sizeBytes: number; image: boolean; text: string; whole: boolean }[];
  unreadable: Unreadable[];
}

/** `openingLength` is how much of each attachment is shown. */
export async function threadInput(context: JobContext, openingLength: number): Promise<ThreadInput> {
  const { task, blobs } = context;
  const { thread, attachments, unreadable } = await materialOf(context);
  const messages = await blobs.readBytes(thread);
  const digests = await Promise.all((task.material?.digests ?? []).map((ref) => readText(blobs, ref)));
  const opening = async (ref: BytesRef | null): Promise<{ text: string; whole: boolean }> => {
    if (ref === null || openingLength === 0) return { text: "", whole: false };
    const text = (await blobs.readBytes(ref)).toString();
    return { text: text.slice(0, openingLength).toWellFormed(), whole: text.length <= openingLength };
  };
  return {
    path: `${threadFolder}/${messagesFile}`,
    sizeBytes: messages.length,
    text: digests.length > 0 ? "" : messages.toString(),
    digests,
    attachments: await Promise.all(
      attachments.map(async (file) => ({
        path: `${threadFolder}/${fileNameOf(file)}`,
        sizeBytes: file.sizeBytes,
        image: file.text === null,
        ...(await opening(file.text)),
      })),
    ),
    unreadable,
  };
}

/** For a role that can read the thread and its files when it needs them. */
export async function threadListing(context: JobContext): Promise<ThreadInput> {
  return { ...(await threadInput(context, 0)), text: "", digests: [] };
}

export type Image = Attachment & { path: string };

export async function imagesOf(context: JobContext): Promise<Image[]> {
  const { attachments } = await materialOf(context);
  return attachments
    .filter(({ text }) => text === null)
    .map((file) => ({ ...file, path: `${threadFolder}/${fileNameOf(file)}` }));
}
