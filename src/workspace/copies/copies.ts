import { lstat, mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import type { FileKind } from "../../core/step/tree.js";
import { type ReportFile, reportFolder, withReporters, writeReporters } from "../checks/reporters.js";
import type { FileSet } from "../file-set.js";
import { foldersAbove, isManifest, isWithin } from "../paths.js";
import { capture } from "./capture.js";
import { type Command, type Ran, relativeTo, type RunCommand } from "./commands.js";
import { Copy, type Touched } from "./copy.js";
import { Dependencies } from "./dependencies.js";
import { removeFolder } from "./disk.js";
import { backdate, type Installation, installInto } from "./installation.js";
import { applyOverrides, type Overrides } from "./overrides.js";

const maxIdleCopies = 16;
const idleCopyMs = 10 * 60_000;
const idleDependenciesMs = 6 * 60 * 60_000;
const sweepMs = 60_000;
const maxReportBytes = 20 * 2 ** 20;

export interface FreshRun extends Omit<Command, "folder"> {
  /** A command to run first in the same copy, whose outcome does not count. */
  before?: string;
  overrides?: Overrides;
  /** The files whose manifests say what is installed, if they are not those that it runs on. */
  manifests?: FileSet;
  /** Has test runners name every test. */
  nameTests?: boolean;
}

/** The folders that commands run in. All of it is a cache of the mirror and the blobs. */
export class Copies {
  readonly #folder: string;
  readonly #run: RunCommand;
  readonly #dependencies: Dependencies;
  readonly #sweeper: NodeJS.Timeout;
  #reporters: Promise<string> | undefined;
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

  /**
   * For a role's command. Its changes go into `files`, and its copy serves the same task's next command.
   * A role that writes nothing gets a copy of its own, which is thrown away.
   */
  async runAndKeep(
    files: FileSet,
    command: string,
    writes: FileKind | null,
    signal: AbortSignal,
  ): Promise<Ran & { notes: string[] }> {
    if (writes === null) return { ...(await this.runFresh(files, { command }, signal)), notes: [] };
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

  /** For a check or an action, in a copy that no other command has touched. `reports` may hold its tests. */
  async runFresh(
    files: FileSet,
    { before, overrides = [], manifests = files, nameTests, ...command }: FreshRun,
    signal: AbortSignal,
  ): Promise<Ran & { reports: ReportFile[] }> {
    const installed = await this.#dependencies.for(manifests, signal);
    if ("failed" in installed) return { ...installed.failed, reports: [] };
    const copy = await this.#ready(files, installed.installation);
    try {
      await applyOverrides(copy.folder, overrides);
      if (before) await this.#watch(copy, files, installed.installation, { command: before }, signal);
      // The embedded sandbox has one runner, which names its tests anyway.
      if (nameTests && files.workspace.sandbox === "native") {
        const reporters = await (this.#reporters ??= writeReporters(this.#folder));
        command.command = withReporters(command.command, reporters);
        command.readOnly = [reporters];
      }
      const { result, touched } = await this.#watch(copy, files, installed.installation, command, signal);
      return { ...result, reports: await reportFiles(copy, touched) };
    } finally {
      await removeFolder(copy.folder);
    }
  }

  /** The tree's new files that would overwrite what setup installed, or sit in its folders. */
  async installedAmong(files: FileSet, signal: AbortSignal): Promise<string[]> {
    const installed = await this.#dependencies.for(files, signal);
    const folder = "installation" in installed ? installed.installation?.folder : undefined;
    const found: string[] = [];
    for (const { path } of files.entries()) {
      // Setup may also have written a lockfile, which a step is free to add.
      const outermost = [...foldersAbove(path), ...(isManifest(path) ? [] : [path])].find(
        (own) => !files.base?.folders.has(own) && !files.base?.files.has(own),
      );
      if (folder && outermost && (await lstat(join(folder, outermost)).catch(() => null))) found.push(path);
    }
    return found;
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
    const readOnly = [...(installed ? [installed.folder] : []), ...(command.readOnly ?? [])];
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

async function reportFiles(copy: Copy, touched: Touched | null): Promise<ReportFile[]> {
  const reports: ReportFile[] = [];
  let room = maxReportBytes;
  for (const [path, found] of touched ?? []) {
    const isAskedFor = isWithin(path, reportFolder);
    if (!(isAskedFor || path.endsWith(".xml")) || !found?.regular || found.bytes > room) continue;
    room -= found.bytes;
    const text = await readFile(join(copy.folder, path), "utf8").catch(() => "");
    if (isAskedFor || text.includes("<testsuite"))
      reports.push({ path, text: relativeTo(copy.folder, text) });
  }
  return reports;
}
