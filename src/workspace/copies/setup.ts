import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { sure } from "../../core/kernel/decision.js";
import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import type { FileSet } from "../file-set.js";
import { scrub } from "../git/remote.js";
import type { Variables } from "../settings.js";
import { builtLibraries, removeBuiltScripts } from "./built-code.js";
import type { Ran, RunCommand } from "./commands.js";
import { copiedPackages } from "./copied-packages.js";
import { removeFolder, removePath } from "./disk.js";
import { registrySettings, writeHomeFiles } from "./host-settings.js";
import { frozenPackage, type Installation, installedIn } from "./installation.js";
import { Site } from "./pool.js";
import { removeHolding, setupSecrets, spellingsOf } from "./setup-secrets.js";

/** Setup's git folder can be written to, since tools such as husky fail if they cannot install their hooks. */
const history = "home/.tiller-git";

export interface SetupContext {
  folder: string;
  run: RunCommand;
  variables: Variables;
  logger: Logger;
}

/** Runs the repository's setup command: on top of `below` and without `setupEnv`, or from nothing and with it. */
export async function runSetup(
  { folder, run, variables, logger }: SetupContext,
  files: FileSet,
  below: Installation | null,
  signal: AbortSignal,
): Promise<Installation | Ran> {
  const { mirror } = sure(files.base, "a repository");
  const { setup: command = "", setupHosts: allowedHosts } = mirror.settings;
  const secrets = below ? {} : setupSecrets(mirror, variables);
  const spellings = spellingsOf(Object.values(secrets));
  const begunAt = new Date();
  const root = await mkdtemp(join(folder, "setup-"));
  let isKept = false;
  try {
    const site = new Site(root, folder, below, history);
    await site.sync(files);
    // What is below has them already, among links that its setup may have left.
    if (!below) await writeHomeFiles(site.home.folder, variables);
    logger.info({ repository: mirror.name }, "Running the setup command");
    const env = { ...registrySettings(variables), ...secrets };
    const readOnly = site.folders.readOnly.filter((path) => path !== join(root, history));
    const ran = await run(
      files.workspace.sandbox,
      { ...site.folders, readOnly, command, allowedHosts, env },
      signal,
    );
    if (ran.exitCode !== 0) return { ...ran, output: scrub(ran.output, spellings) };

    await removePath(join(root, history));
    await removePath(join(site.work.folder, ".git"));
    sure(await site.work.look(Infinity), "a setup whose folders can be read");
    await site.work.discard(files.paths());
    const removed = await removeHolding(root, spellings);
    if (removed > 0)
      logger.info(
        { repository: mirror.name, removed },
        "Removed files in which setup wrote a variable of setupEnv",
      );
    const [work, home] = [
      await installedIn(site.work.folder, begunAt),
      await installedIn(site.home.folder, begunAt),
    ];
    const hasCargoBuild = [...work.listing.keys()].some((path) => path.endsWith("/.rustc_info.json"));
    const left = { work, hasCargoBuild, copied: await copiedPackages(files, work) };
    const removedScripts = await removeBuiltScripts(left, files);
    const installation = { ...left, root, home, below, removedScripts, libraries: builtLibraries(left) };
    const frozen = await frozenPackage(installation);
    if (frozen) {
      const cause = sentence("workspace.setupCopies", { name: mirror.name, path: frozen });
      throw new JobFault({ kind: "lasting", cause });
    }
    isKept = true;
    return installation;
  } finally {
    if (!isKept) await removeFolder(root);
  }
}
