import { mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import type { FileKind } from "../../core/step/tree.js";
import type { FileSet } from "../file-set.js";
import { isManifest } from "../paths.js";
import { capture } from "./capture.js";
import { type Command, type Ran, relativeTo, type RunCommand } from "./commands.js";
import { Copy, type Touched } from "./copy.js";
import { Dependencies } from "./dependencies.js";
import { removeFolder } from "./disk.js";
import { backdate, type Installation, installInto } from "./installation.js";

const maxIdleCopies = 16;
const idleCopyMs = 10 * 60_000;
const idleDependenciesMs = 6 * 60 * 60_000;
const sweepMs = 60_000;
const maxReportBytes = 20 * 2 ** 20;

/** The folders that commands run in. All of it is a cache of the mirror and the blobs. */
export class Copies {
  readonly #folder: string;
  readonly #run: RunCommand;
  readonly #dependencies: Dependencies;
  readonly #sweeper: NodeJS.Timeout;
  /** Oldest first. A copy in use is not here, so no two commands share one. */
  readonly #idle: { key: string; copy: Copy; sinceMs: number }[] = [];

  constructor(folder: string, run: RunCommand, logger: Logger) {
    this.#folder = folder;
    this.#run = run;
    this.#dependencies = new Dependencies(folder, run, logger);
    this.#sweeper = setInterval(() => {
      this.#sweep().catch((error: unknown) => logger.warn({ err: error }, "Could not remove an idle copy"));
    }, sweepMs).unref();
  }

  /** For a role's command. Its changes go into `files`, and its copy serves the same task's next command. */
  async runAndKeep(
    files: FileSet,
    command: string,
    writes: FileKind | null,
    signal: AbortSignal,
  ): Promise<Ran & { notes: string[] }> {
    const installed = await this.#dependencies.for(files, signal);
    if ("failed" in installed) return { ...installed.failed, notes: [] };
    const key = JSON.stringify([
      files.workspace.taskId,
      files.workspace.base,
      installed.installation?.folder,
    ]);
    const index = this.#idle.findLastIndex((idle) => idle.key === key);
    const [idle] = index < 0 ? [] : this.#idle.splice(index, 1);
    const copy = await this.#ready(files, installed.installation, idle?.copy);
    let isReusable = false;
    try {
      const { result, touched } = await this.#watch(copy, files, installed.installation, { command }, signal);
      if (!touched) {
        const note =
          "Nothing that the command changed was kept: it left too many files, or an unreadable folder.";
        return { ...result, notes: [note] };
      }
      const notes = await capture({ folder: this.#folder, copy, files, writes }, touched);
      isReusable = true;
      return { ...result, notes };
    } finally {
      if (isReusable) this.#idle.push({ key, copy, sinceMs: Date.now() });
      else await removeFolder(copy.folder);
      if (this.#idle.length > maxIdleCopies) await this.#sweep();
    }
  }

  /** For a check or an action, in a copy that no other command has touched. `reports` is the JUnit XML that it wrote. */
  async runFresh(
    files: FileSet,
    command: Omit<Command, "folder">,
    signal: AbortSignal,
  ): Promise<Ran & { reports: string[] }> {
    const installed = await this.#dependencies.for(files, signal);
    if ("failed" in installed) return { ...installed.failed, reports: [] };
    const copy = await this.#ready(files, installed.installation);
    try {
      const { result, touched } = await this.#watch(copy, files, installed.installation, command, signal);
      return { ...result, reports: await junitReports(copy, touched) };
    } finally {
      await removeFolder(copy.folder);
    }
  }

  async install(files: FileSet, signal: AbortSignal): Promise<void> {
    await this.#dependencies.for(files, signal);
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  async #ready(files: FileSet, installed: Installation | null, used?: Copy): Promise<Copy> {
    const copy = used ?? new Copy(await mkdtemp(join(this.#folder, "copy-")));
    try {
      if (installed && !used) await installInto(copy.folder, installed);
      await copy.sync(files);
      if (installed && !used) await backdate(copy.folder, files.paths().filter(isManifest), installed);
      return copy;
    } catch (error) {
      await removeFolder(copy.folder);
      if (used) return this.#ready(files, installed);
      throw error;
    }
  }

  #watch(
    copy: Copy,
    files: FileSet,
    installed: Installation | null,
    command: Omit<Command, "folder">,
    signal: AbortSignal,
  ): Promise<{ result: Ran; touched: Touched | null }> {
    // Installed links and compiled programs can name the folder that they were made in.
    const readOnly = installed ? [installed.folder] : [];
    return copy.watch(() =>
      this.#run(files.workspace.sandbox, { ...command, folder: copy.folder, readOnly }, signal),
    );
  }

  async #sweep(): Promise<void> {
    const expired = this.#idle.filter(({ sinceMs }) => sinceMs < Date.now() - idleCopyMs).length;
    const leaving = this.#idle.splice(0, Math.max(expired, this.#idle.length - maxIdleCopies));
    for (const { copy } of leaving) await removeFolder(copy.folder);
    await this.#dependencies.removeUnusedSince(Date.now() - idleDependenciesMs);
  }
}

async function junitReports(copy: Copy, touched: Touched | null): Promise<string[]> {
  const reports: string[] = [];
  let room = maxReportBytes;
  for (const [path, found] of touched ?? []) {
    if (!path.endsWith(".xml") || !found?.regular || found.bytes > room) continue;
    room -= found.bytes;
    const xml = await readFile(join(copy.folder, path), "utf8").catch(() => "");
    if (xml.includes("<testsuite")) reports.push(relativeTo(copy.folder, xml));
  }
  return reports;
}
