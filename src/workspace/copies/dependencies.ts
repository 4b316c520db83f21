import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import { cutMiddle } from "../cut.js";
import { FileSet } from "../file-set.js";
import type { Base } from "../git/mirror.js";
import { isCache, isDependency, isManifest } from "../paths.js";
import type { Ran } from "./commands.js";
import type { DiskCache } from "./disk-cache.js";
import { type Installation, rootsOf } from "./installation.js";
import { bytesOnDisk } from "./scan.js";
import { runSetup, type SetupContext } from "./setup.js";

const idleMs = 6 * 60 * 60_000;

/** The installation stays on the disk until `release`. */
interface Held {
  installation: Installation | null;
  release: () => void;
}

/** Runs a repository's setup command once for each state of its lockfiles. */
export class Dependencies {
  readonly #context: SetupContext;
  readonly #cache: DiskCache;
  readonly #installed = new Map<string, Installation>();
  readonly #installing = new Map<string, Promise<unknown>>();

  constructor(context: SetupContext, cache: DiskCache) {
    this.#context = context;
    this.#cache = cache;
  }

  /** Gives the failed run if the task's own changes broke the setup, since a model can mend that. */
  async for(files: FileSet, signal: AbortSignal): Promise<Held | { failed: Ran }> {
    const { base, workspace } = files;
    if (!base?.mirror.settings.setup) return { installation: null, release: () => {} };
    // Setup has the network, so of all that a model wrote it sees only the lists of dependencies.
    const input = files.only((entry) => isManifest(entry.path));
    const { mirror } = base;
    if (mirror.settings.setupEnv.length === 0) return this.#obtain(input, base, null, signal);

    // Installing runs code. Only the head of the configured base is trusted with the variables: even its
    // history can hold a commit that nobody reviewed by itself.
    const known = this.#known(keysOf(input, base));
    if (known) return known;
    const head = await mirror.base(await mirror.head(signal));
    const atHead = { ...workspace, base: { repository: mirror.name, commit: head.commit }, threadFiles: {} };
    const trusted = await this.#obtain(new FileSet(atHead, head, []), head, null, signal);
    if ("failed" in trusted) return trusted;
    return this.#obtain(input, base, trusted.installation, signal).finally(trusted.release);
  }

  #known({ anyCommit, thisCommit }: Keys): Held | undefined {
    const installation = this.#installed.get(anyCommit) ?? this.#installed.get(thisCommit);
    return installation && this.#hold(installation);
  }

  #hold(installation: Installation): Held {
    return { installation, release: this.#cache.hold(rootsOf(installation)) };
  }

  async #obtain(
    input: FileSet,
    base: Base,
    below: Installation | null,
    signal: AbortSignal,
  ): Promise<Held | { failed: Ran }> {
    const keys = keysOf(input, base);
    while (this.#installing.has(keys.anyCommit))
      await settledOrAborted(this.#installing.get(keys.anyCommit), signal);
    const known = this.#known(keys);
    if (known) return known;
    const installing = runSetup(this.#context, input, below, signal);
    this.#installing.set(keys.anyCommit, installing);
    const result = await installing.finally(() => this.#installing.delete(keys.anyCommit));
    if ("exitCode" in result) return failureOf(input, base, result);

    // What setup built from the sources, unlike what it installed, is good for one commit only.
    // So is all that came of a commit outside the base branch, whose install scripts nobody has reviewed.
    const isGeneral = !hasBuilt(result) && input.paths().some(isManifest) && base.isMerged && !below;
    const key = isGeneral ? keys.anyCommit : keys.thisCommit;
    this.#installed.set(key, result);
    const bytes = bytesOnDisk(result.work.listing.values()) + bytesOnDisk(result.home.listing.values());
    const releaseBelow = this.#cache.hold(rootsOf(below));
    const forget = (): void => {
      this.#installed.delete(key);
      releaseBelow();
    };
    this.#cache.add(result.root, { bytes, keepMs: idleMs, forget });
    return this.#hold(result);
  }
}

interface Keys {
  anyCommit: string;
  thisCommit: string;
}

const manifestsOfBases = new WeakMap<Base, string[]>();

/** Manifests that a task changed serve that task alone. */
function keysOf(input: FileSet, base: Base): Keys {
  const { mirror, commit } = base;
  const { sandbox, taskId } = input.workspace;
  const ofBase = manifestsOfBases.get(base) ?? [...base.files.keys()].filter(isManifest);
  manifestsOfBases.set(base, ofBase);
  const manifests = [...new Set([...ofBase, ...input.ownPaths()])].map((path) => [path, input.version(path)]);
  const anyCommit = JSON.stringify([mirror.name, sandbox, input.entries().length > 0 && taskId, manifests]);
  return { anyCommit, thisCommit: anyCommit + commit };
}

function hasBuilt({ work }: Installation): boolean {
  return [...work.listing].some(
    ([path, { kind }]) => kind !== "folder" && !isDependency(path) && !isCache(path),
  );
}

function failureOf(input: FileSet, { mirror }: Base, { exitCode, output }: Ran): { failed: Ran } {
  const { setup = "" } = mirror.settings;
  const changed = input.entries().map((entry) => entry.path);
  if (changed.length === 0) {
    const said = cutMiddle(output.trim(), 1200);
    const cause = sentence("workspace.setupFailed", { name: mirror.name, setup, exitCode, said });
    throw new JobFault({ kind: "lasting", cause });
  }
  const why = `Not run, because the setup command \`${setup}\` fails with the changes to ${changed.join(", ")}. Correct or undo them.`;
  return { failed: { exitCode, output: `${why}\n${output}` } };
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
