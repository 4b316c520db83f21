import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import { cutMiddle } from "../cut.js";
import type { FileSet } from "../file-set.js";
import type { Base } from "../git/mirror.js";
import { isManifest } from "../paths.js";
import type { Ran, RunCommand } from "./commands.js";
import { Copy } from "./copy.js";
import { removeFolder } from "./disk.js";
import { frozenPackage, type Installation, installationIn } from "./installation.js";

/** Runs a repository's setup command once for each state of its lockfiles. */
export class Dependencies {
  readonly #folder: string;
  readonly #run: RunCommand;
  readonly #logger: Logger;
  readonly #installed = new Map<string, { installation: Installation; usedAtMs: number }>();
  readonly #installing = new Map<string, Promise<unknown>>();

  constructor(folder: string, run: RunCommand, logger: Logger) {
    this.#folder = folder;
    this.#run = run;
    this.#logger = logger;
  }

  /** Gives the failed run if the task's own changes broke the setup, since a model can mend that. */
  async for(
    files: FileSet,
    signal: AbortSignal,
  ): Promise<{ installation: Installation | null } | { failed: Ran }> {
    const { base, workspace } = files;
    const setup = base?.mirror.settings.setup;
    if (!base || !setup) return { installation: null };
    // Setup has the network, so of all that a model wrote it sees only the lists of dependencies.
    const input = files.only((entry) => isManifest(entry.path));
    const isOwn = input.entries().length > 0;
    const manifests = input
      .paths()
      .filter(isManifest)
      .map((path) => [path, input.version(path)]);
    const anyCommit = JSON.stringify([
      base.mirror.name,
      workspace.sandbox,
      isOwn && workspace.taskId,
      manifests,
    ]);
    const thisCommit = anyCommit + base.commit;

    while (this.#installing.has(anyCommit)) await settledOrAborted(this.#installing.get(anyCommit), signal);
    const known = this.#installed.get(anyCommit) ?? this.#installed.get(thisCommit);
    if (known) {
      known.usedAtMs = Date.now();
      return known;
    }
    const installing = this.#install(input, base, setup, signal);
    this.#installing.set(anyCommit, installing);
    const result = await installing.finally(() => this.#installing.delete(anyCommit));
    if ("installation" in result) {
      // What setup built from the sources, unlike what it installed, is good for one commit only.
      // So is all that came of a commit outside the base branch, whose install scripts nobody has reviewed.
      const key = result.built || manifests.length === 0 || !base.isMerged ? thisCommit : anyCommit;
      this.#installed.set(key, { installation: result.installation, usedAtMs: Date.now() });
      return result;
    }
    if (!isOwn) throw setupFault(base, setup, result);
    const output = `Not run, because the setup command \`${setup}\` fails with the changes to ${input
      .entries()
      .map((entry) => entry.path)
      .join(", ")}. Correct or undo them.\n${result.output}`;
    return { failed: { exitCode: result.exitCode, output } };
  }

  async removeUnusedSince(timeMs: number): Promise<void> {
    for (const [key, { installation, usedAtMs }] of this.#installed) {
      if (usedAtMs >= timeMs) continue;
      this.#installed.delete(key);
      await removeFolder(installation.folder);
    }
  }

  async #install(
    input: FileSet,
    { mirror }: Base,
    command: string,
    signal: AbortSignal,
  ): Promise<{ installation: Installation; built: boolean } | Ran> {
    const copy = new Copy(await mkdtemp(join(this.#folder, "setup-")));
    const { folder } = copy;
    const begunAt = new Date();
    let isKept = false;
    try {
      await copy.sync(input);
      this.#logger.info({ repository: mirror.name }, "Running the setup command");
      const ran = await this.#run(
        input.workspace.sandbox,
        { folder, command, allowedHosts: mirror.settings.setupHosts },
        signal,
      );
      if (ran.exitCode !== 0) return ran;
      await copy.remove(input.paths());
      const installation = await installationIn(folder, begunAt);
      const frozen = await frozenPackage(installation);
      if (frozen) {
        const cause = sentence("workspace.setupCopies", { name: mirror.name, path: frozen });
        throw new JobFault({ kind: "lasting", cause });
      }
      isKept = true;
      return { installation, built: (await copy.scan())?.size !== 0 };
    } finally {
      if (!isKept) await removeFolder(folder);
    }
  }
}

function setupFault({ mirror }: Base, setup: string, { exitCode, output }: Ran): JobFault {
  const said = cutMiddle(output.trim(), 1200);
  const cause = sentence("workspace.setupFailed", { name: mirror.name, setup, exitCode, said });
  return new JobFault({ kind: "lasting", cause });
}

async function settledOrAborted(work: Promise<unknown> | undefined, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  let wake = (): void => {};
  await new Promise<void>((resolve) => {
    wake = resolve;
    signal.addEventListener("abort", wake);
    work?.then(wake, wake);
  });
  signal.removeEventListener("abort", wake);
  signal.throwIfAborted();
}
