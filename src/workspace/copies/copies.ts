import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { FileKind } from "../../core/step/tree.js";
import { type ReportFile, reportFolder, withReporters, writeReporters } from "../checks/reporters.js";
import { type FileSet, maxFileBytes } from "../file-set.js";
import type { MirrorCache } from "../git/mirror-cache.js";
import { foldersAbove, isManifest, isWithin } from "../paths.js";
import type { Limits } from "../settings.js";
import { BuildOutput } from "./build-output.js";
import { hideOutdatedLibraries } from "./built-code.js";
import { capture } from "./capture.js";
import { type Command, type Ran, relativeTo } from "./commands.js";
import { refreshPackages } from "./copied-packages.js";
import type { Copy, Touched } from "./copy.js";
import { Dependencies } from "./dependencies.js";
import { DiskCache } from "./disk-cache.js";
import { cargoSettings } from "./installation.js";
import { applyOverrides, type Overrides } from "./overrides.js";
import { Pool, type Site } from "./pool.js";
import type { SetupContext } from "./setup.js";

const sweepMs = 60_000;
const maxReportBytes = 20 * 2 ** 20;

export interface FreshRun extends Omit<Command, "folder" | "home"> {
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
  readonly #context: SetupContext;
  readonly #cache: DiskCache;
  readonly #dependencies: Dependencies;
  readonly #pool: Pool;
  readonly #buildOutput: BuildOutput;
  readonly #sweeper: NodeJS.Timeout;
  #sweeping: Promise<void> | undefined;
  #reporters: Promise<string> | undefined;

  constructor(context: SetupContext, { cacheMb, diskMb }: Limits, mirrors: MirrorCache) {
    this.#context = context;
    this.#cache = new DiskCache(cacheMb, mirrors);
    this.#dependencies = new Dependencies(context, this.#cache);
    this.#pool = new Pool(context.folder, this.#cache);
    this.#buildOutput = new BuildOutput(context.folder, this.#cache, diskMb);
    this.#sweeper = setInterval(() => this.#sweep(), sweepMs).unref();
    this.#sweep();
  }

  /**
   * For a role's command. Its changes go into `files`, and what it built is there for the task's next command.
   * Of a role that writes nothing, nothing is kept.
   */
  async runAndKeep(
    files: FileSet,
    command: string,
    writes: FileKind | null,
    signal: AbortSignal,
  ): Promise<Ran & { notes: string[] }> {
    if (writes === null) return { ...(await this.runFresh(files, { command }, signal)), notes: [] };
    const ran = await this.#inSite(files, files, signal, async (site) => {
      await this.#buildOutput.returnTo(site.work, files);
      const { result, touched } = await this.#run(site, files, { command }, signal);
      if (!touched) {
        const note = "Nothing that the command changed was kept: it left too much, or an unreadable folder.";
        return { ...result, notes: [note] };
      }
      const notes = await capture({ folder: this.#context.folder, copy: site.work, files, writes }, touched);
      await this.#buildOutput.takeFrom(site.work, files);
      return { ...result, notes };
    });
    return { notes: [], ...ran };
  }

  /** For a check or an action, in a copy that holds no trace of any other command. `reports` may hold its tests. */
  async runFresh(
    files: FileSet,
    { before, overrides = [], manifests = files, nameTests, ...command }: FreshRun,
    signal: AbortSignal,
  ): Promise<Ran & { reports: ReportFile[] }> {
    const ran = await this.#inSite(files, manifests, signal, async (site) => {
      await applyOverrides(site.work.folder, overrides);
      if (before) await this.#run(site, files, { command: before }, signal);
      else if (overrides.length > 0) await site.work.look();
      // The embedded sandbox has one runner, which names its tests anyway.
      if (nameTests && files.workspace.sandbox === "native") {
        const reporters = await (this.#reporters ??= writeReporters(this.#context.folder));
        command.command = withReporters(command.command, reporters);
        command.readOnly = [reporters];
      }
      const { result, touched } = await this.#run(site, files, command, signal);
      return { ...result, reports: await reportFiles(site.work, touched) };
    });
    return { reports: [], ...ran };
  }

  /** For a script whose files are its answer, in a copy as fresh as a check's. */
  async runForFiles(
    files: FileSet,
    command: string,
    signal: AbortSignal,
  ): Promise<Ran & { written: Map<string, Buffer> }> {
    const ran = await this.#inSite(files, files, signal, async (site) => {
      const { result, touched } = await this.#run(site, files, { command }, signal);
      return { ...result, written: await writtenFiles(site.work, touched) };
    });
    return { written: new Map(), ...ran };
  }

  /** The tree's new files that would overwrite what setup installed, or sit in its folders. */
  async installedAmong(files: FileSet, signal: AbortSignal): Promise<string[]> {
    const held = await this.#dependencies.for(files, signal);
    if ("failed" in held) return [];
    held.release();
    return files
      .entries()
      .map(({ path }) => path)
      .filter((path) => {
        // Setup may also have written a lockfile, which a step is free to add.
        const outermost = [...foldersAbove(path), ...(isManifest(path) ? [] : [path])].find(
          (own) => !files.base?.folders.has(own) && !files.base?.files.has(own),
        );
        if (outermost === undefined || !held.installation) return false;
        const { work, removedScripts } = held.installation;
        return work.listing.has(outermost) || removedScripts.includes(outermost);
      });
  }

  /** Runs setup, and leaves a copy ready for the first command. Gives what was removed of all that setup built. */
  async install(files: FileSet, signal: AbortSignal): Promise<string[]> {
    if (!files.base?.mirror.settings.setup) return [];
    const removed = await this.#inSite(
      files,
      files,
      signal,
      async (site) => site.installation?.removedScripts,
    );
    return Array.isArray(removed) ? removed : [];
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await this.#sweeping;
  }

  /** Gives setup's own run instead, if the task's manifests break it. */
  async #inSite<T>(
    files: FileSet,
    manifests: FileSet,
    signal: AbortSignal,
    use: (site: Site) => Promise<T>,
  ): Promise<T | Ran> {
    const work = async (): Promise<T | Ran> => {
      const held = await this.#dependencies.for(manifests, signal);
      if ("failed" in held) return held.failed;
      try {
        return await this.#pool.lend(files, held.installation, async (site) => {
          await refreshPackages(site.work, files, held.installation?.copied ?? []);
          await hideOutdatedLibraries(site.work, files, held.installation?.libraries ?? []);
          return use(site);
        });
      } finally {
        held.release();
        await this.#cache.trim().catch((error: unknown) => this.#warn(error));
      }
    };
    return files.base ? files.base.mirror.during(work) : work();
  }

  async #run(
    { folders, work, home, installation }: Site,
    files: FileSet,
    command: Omit<Command, "folder">,
    signal: AbortSignal,
  ): Promise<{ result: Ran; touched: Touched | null }> {
    const readOnly = [...folders.readOnly, ...(command.readOnly ?? [])];
    // A command with the network, such as `cargo publish`, writes to cargo's home.
    const env = { ...(!command.allowedHosts?.length && cargoSettings(installation)), ...command.env };
    const { filledDisk, ...result } = await this.#context.run(
      files.workspace.sandbox,
      { ...command, ...folders, readOnly, env },
      signal,
    );
    if (filledDisk) {
      work.isKnown = false;
      return { result, touched: null };
    }
    await home.look();
    return { result, touched: await work.look() };
  }

  #sweep(): void {
    this.#sweeping ??= this.#cache
      .sweep()
      .catch((error: unknown) => this.#warn(error))
      .finally(() => {
        this.#sweeping = undefined;
      });
  }

  #warn(error: unknown): void {
    this.#context.logger.warn({ err: error }, "Could not trim the workspace cache");
  }
}

async function writtenFiles(copy: Copy, touched: Touched | null): Promise<Map<string, Buffer>> {
  const written = new Map<string, Buffer>();
  let room = maxReportBytes;
  for (const [path, found] of [...(touched ?? [])].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (found?.kind !== "file" || found.bytes > Math.min(room, maxFileBytes)) continue;
    room -= found.bytes;
    const bytes = await readFile(join(copy.folder, path)).catch(() => null);
    if (bytes) written.set(path, bytes);
  }
  return written;
}

async function reportFiles(copy: Copy, touched: Touched | null): Promise<ReportFile[]> {
  const reports: ReportFile[] = [];
  let room = maxReportBytes;
  for (const [path, found] of touched ?? []) {
    const isAskedFor = isWithin(path, reportFolder);
    if (!(isAskedFor || path.endsWith(".xml")) || found?.kind !== "file" || found.bytes > room) continue;
    room -= found.bytes;
    const text = await readFile(join(copy.folder, path), "utf8").catch(() => "");
    if (isAskedFor || text.includes("<testsuite"))
      reports.push({ path, text: relativeTo(copy.folder, text) });
  }
  return reports;
}
