import { isUtf8 } from "node:buffer";
import { CheckReport, type Run } from "../../core/check.js";
import { sure } from "../../core/decision.js";
import { type RunVerdict, runVerdict } from "../../core/evidence.js";
import { type Attachment, Material, type Unreadable } from "../../core/material.js";
import type { Ref, TreeRef } from "../../core/ref.js";
import { readText } from "../../store/filed.js";
import { fileNameOf, messagesFile } from "../../workspace/site.js";
import { type FileKind, threadFolder } from "../../workspace/workspace.js";
import type { Scene } from "../scene.js";

/** A null text is a file that is missing, a folder, or not text. */
export interface FileInput {
  path: string;
  text: string | null;
}

/** Past this many, files are named and left for the role to read. */
const maxFilesInFull = 24;
const shortFileLength = 6000;

export function readFiles(
  { workspaces, site }: Scene,
  tree: TreeRef,
  paths: string[],
  max = maxFilesInFull,
): Promise<FileInput[]> {
  return Promise.all(
    [...new Set(paths)].slice(0, 10 * max).map(async (path, i) => {
      const bytes = i < max ? await workspaces.read(site, tree, path) : null;
      return { path, text: bytes && isUtf8(bytes) ? bytes.toString() : null };
    }),
  );
}

export async function changedPaths(scene: Scene, from: TreeRef, to: TreeRef): Promise<string[]> {
  const changes = await scene.workspaces.changes(scene.site, from, to);
  return changes.filter(({ status }) => status !== "removed").map(({ path }) => path);
}

/** Work as a judge sees it: documents in full, and code as a diff with the short files that it edits. */
export interface ArtifactInput {
  files: FileInput[];
  diff: string;
}

export async function artifactInput(scene: Scene, from: TreeRef, to: TreeRef): Promise<ArtifactInput> {
  const { workspaces, site } = scene;
  const changes = await workspaces.changes(site, from, to);
  const documents = changes.filter(({ kind, status }) => kind === "document" && status !== "removed");
  const diffed = changes.filter(({ kind, status }) => kind !== "document" || status !== "added");
  const kinds: FileKind[] = [...new Set(diffed.map(({ kind }) => kind))];
  const edited = diffed.filter(({ kind, status }) => kind !== "document" && status === "changed");
  const context = await readFiles(
    scene,
    to,
    edited.map(({ path }) => path),
  );
  return {
    files: [
      ...(await readFiles(
        scene,
        to,
        documents.map(({ path }) => path),
      )),
      ...context.filter(({ text }) => text !== null && text.length <= shortFileLength),
    ],
    diff: kinds.length > 0 ? await workspaces.patch(site, from, to, kinds) : "",
  };
}

export interface ChecksInput {
  files: CheckReport["files"];
  runs: (Run & { verdict: RunVerdict["kind"] })[];
  sensitive: string[];
}

export async function checksInput({ blobs }: Scene, ref: Ref | null): Promise<ChecksInput> {
  if (ref === null) return { files: [], runs: [], sensitive: [] };
  const report = await blobs.read(ref, CheckReport);
  return {
    ...report,
    runs: report.runs.map((run) => ({ ...run, output: gist(run.output), verdict: runVerdict(run).kind })),
  };
}

/** Most of a TAP stream is timings and headings, which repeat each test's name and tell a role nothing. */
function gist(output: string): string {
  return output.replaceAll(/^ *(# Subtest: .*|(# )?duration_ms:? .*|type: '\w+'|---|\.\.\.)\n/gm, "");
}

export function materialOf({ task, blobs }: Scene): Promise<Material> {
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
export async function threadInput(scene: Scene, openingLength: number): Promise<ThreadInput> {
  const { task, blobs } = scene;
  const { thread, attachments, unreadable } = await materialOf(scene);
  const messages = await blobs.readBytes(thread);
  const digests = await Promise.all((task.material?.digests ?? []).map((ref) => readText(blobs, ref)));
  const opening = async (ref: Ref | null): Promise<{ text: string; whole: boolean }> => {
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
export async function threadListing(scene: Scene): Promise<ThreadInput> {
  return { ...(await threadInput(scene, 0)), text: "", digests: [] };
}

export type Image = Attachment & { path: string };

export async function imagesOf(scene: Scene): Promise<Image[]> {
  const { attachments } = await materialOf(scene);
  return attachments
    .filter(({ text }) => text === null)
    .map((file) => ({ ...file, path: `${threadFolder}/${fileNameOf(file)}` }));
}
