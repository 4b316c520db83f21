import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { JobFault } from "../../core/kernel/fault.js";
import { sentence, type Text } from "../../text/sentence.js";
import { foldersAbove, isPlainPath, isWithin } from "../paths.js";
import type { GitHubSettings } from "../../github/settings.js";
import { RepositorySettings } from "../settings.js";
import { threadFolder } from "../workspace.js";
import { apartObjects, git, type GitOptions, type GitResult, makeBare, tryGit } from "./git.js";
import { noteUse, renewUse, restoreKept } from "./kept-commits.js";
import { Remote } from "./remote.js";
import { grantedSubmodules } from "./submodules.js";

export const modes = { file: "100644", executable: "100755", link: "120000", submodule: "160000" };

interface BaseFile {
  oid: string;
  mode: string;
  bytes: number;
}

export interface Base {
  mirror: Mirror;
  commit: string;
  /** False for a commit that is only on another branch or in a fork, which nobody may have reviewed. */
  isMerged: boolean;
  /** It came by its id and not with a branch or tag, so its own objects are in `apartObjects`. */
  isApart: boolean;
  files: Map<string, BaseFile>;
  folders: Set<string>;
  /** The folders of the submodules that are checked out. Their files are among `files`. */
  submodules: string[];
}

const renewMs = 60_000;
const filesPerTurn = 2000;
const maxSubmoduleDepth = 4;
const fetchCommand = ["fetch", "--quiet", "--no-tags", "--update-shallow", "--prune"];
const networkTrouble =
  /timed out|resolve host|connect to|connection (reset|refused)|early EOF|error: (429|5\d\d)/i;

/** The local, bare cache of one repository. Any replica can fill it again from the remote. */
export class Mirror {
  readonly name: string;
  readonly settings: RepositorySettings;
  readonly gitFolder: string;
  readonly remote: Remote;
  readonly #github: GitHubSettings;
  readonly #bases = new LRUCache<string, Base>({
    max: 8,
    fetchMethod: (commit) => this.#load(commit),
    ignoreFetchAbort: true,
  });
  #tags: Promise<string> | undefined;

  constructor(folder: string, name: string, settings: RepositorySettings, github: GitHubSettings) {
    this.name = name;
    this.settings = settings;
    this.gitFolder = join(folder, `${encodeURIComponent(name)}.git`);
    this.remote = new Remote(settings, github);
    this.#github = github;
  }

  async baseBranch(signal?: AbortSignal): Promise<string> {
    if (this.settings.base) return this.settings.base;
    const listed = await this.remote.git(this.gitFolder, ["ls-remote", "--symref"], ["HEAD"], signal);
    if (listed.exitCode !== 0) throw this.#unreachable(listed);
    const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed.stdout.toString())?.[1];
    if (branch) return branch;
    const cause = sentence("workspace.noDefaultBranch", { name: this.name });
    throw new JobFault({ kind: "lasting", cause });
  }

  /** Gives the newest commit of the base branch. */
  async update(signal?: AbortSignal): Promise<string> {
    await makeBare(this.gitFolder);
    const commit = await this.fetch(`refs/heads/${await this.baseBranch(signal)}`, signal);
    await tryGit(this.gitFolder, ["update-ref", "refs/heads/base", commit]);
    // For `git describe`. This fails if a fetch beside it is writing the same tags, which is as good.
    await this.remote.git(this.gitFolder, fetchCommand, ["+refs/tags/*:refs/tags/*"], signal);
    this.#tags = undefined;
    return commit;
  }

  /** As last fetched, in the form of git's `packed-refs`. */
  tags(): Promise<string> {
    const list = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"];
    return (this.#tags ??= git(this.gitFolder, list).then(String, (error: unknown) => {
      this.#tags = undefined;
      throw error;
    }));
  }

  /** The newest commit of the base branch, as last fetched. */
  async head(signal?: AbortSignal): Promise<string> {
    const { exitCode, stdout } = await tryGit(this.gitFolder, ["rev-parse", "--verify", "refs/heads/base"]);
    return exitCode === 0 ? stdout.toString().trim() : this.update(signal);
  }

  /** Fetches a branch or tag, by its whole name, and gives its commit. */
  async fetch(ref: string, signal?: AbortSignal): Promise<string> {
    // A ref of its own, so that fetches side by side, or one that was killed, never hold a lock on another.
    const fetched = `refs/fetched/${randomUUID()}`;
    const result = await this.remote.git(this.gitFolder, fetchCommand, [`${ref}:${fetched}`], signal);
    if (result.exitCode !== 0) throw this.#unreachable(result);
    const commit = (await git(this.gitFolder, ["rev-parse", `${fetched}^{commit}`])).toString().trim();
    await git(this.gitFolder, ["update-ref", "-d", fetched]);
    return commit;
  }

  /** Fetches a commit that may be a fork's, by its whole id. No ref may point to what is kept apart. */
  async fetchApart(commit: string, signal?: AbortSignal, remote = this.remote): Promise<GitResult> {
    await mkdir(join(this.gitFolder, apartObjects), { recursive: true });
    return remote.git(this.gitFolder, fetchCommand, [commit], signal, "writeApart");
  }

  /** The same for a commit that must be there, or for a pull request's own ref. Gives the commit. */
  async fetchAny(name: string, signal?: AbortSignal): Promise<string> {
    const listed = name.startsWith("refs/")
      ? await this.remote.git(this.gitFolder, ["ls-remote"], [name], signal)
      : null;
    if (listed && listed.exitCode !== 0) throw this.#unreachable(listed);
    const commit = listed
      ? (new RegExp(`^(\\w+)\t${name}$`, "m").exec(String(listed.stdout))?.[1] ?? name)
      : name;
    const result = await this.fetchApart(commit, signal);
    if (result.exitCode !== 0) throw this.#unreachable(result);
    return commit;
  }

  /** The remote's branches and tags, by their whole names, with what they point to. */
  async refs(signal?: AbortSignal): Promise<Map<string, string>> {
    const listed = await this.remote.git(
      this.gitFolder,
      ["ls-remote", "--heads", "--tags", "--refs"],
      [],
      signal,
    );
    if (listed.exitCode !== 0) throw this.#unreachable(listed);
    return new Map(
      [...listed.stdout.toString().matchAll(/^(\w+)\t(.+)$/gm)].map(([, id = "", ref = ""]) => [ref, id]),
    );
  }

  /** Fetches every branch and tag, since a commit that is named by its first digits can be on any. */
  async fetchAll(signal?: AbortSignal): Promise<void> {
    const result = await this.remote.git(
      this.gitFolder,
      fetchCommand,
      ["refs/heads/*", "refs/tags/*"].map((refs) => `+${refs}:refs/all/${refs}`),
      signal,
    );
    if (result.exitCode !== 0) throw this.#unreachable(result);
  }

  /** Whether the configured base branch, as last fetched, contains the commit. */
  async isInBase(commit: string): Promise<boolean> {
    return (
      (await tryGit(this.gitFolder, ["merge-base", "--is-ancestor", commit, "refs/heads/base"])).exitCode ===
      0
    );
  }

  base(commit: string): Promise<Base> {
    renewUse(this.gitFolder);
    // The mirror may have been removed since, by any process.
    if (this.#bases.peek(commit) && !renewUse(this.gitFolder, commit)) this.#bases.delete(commit);
    return this.#bases.forceFetch(commit);
  }

  /** Keeps the mirror on the disk for as long as `work` takes. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    renewUse(this.gitFolder);
    const timer = setInterval(() => renewUse(this.gitFolder), renewMs).unref();
    return work().finally(() => clearInterval(timer));
  }

  /** Leaves out a submodule's commit, which is in another repository. */
  async read(oids: string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (oids.length === 0) return contents;
    renewUse(this.gitFolder);
    const input = Buffer.from(`${oids.join("\n")}\n`);
    const output = await git(this.gitFolder, ["cat-file", "--batch"], { input, maxBytes: 2 ** 30 });
    for (let offset = 0; offset < output.length; ) {
      const start = output.indexOf("\n", offset) + 1;
      const [oid = "", , size] = output.toString("latin1", offset, start - 1).split(" ");
      offset = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) contents.set(oid, output.subarray(start, offset - 1));
    }
    return contents;
  }

  async #load(commit: string): Promise<Base> {
    await makeBare(this.gitFolder);
    if (!(await this.#has(commit))) await this.update();
    if (!(await this.#has(commit))) await this.fetchApart(commit);
    if (!(await this.#has(commit))) await restoreKept(this.gitFolder, commit);
    if (!(await this.#has(commit))) {
      const cause = sentence("workspace.commitGone", { name: this.name, commit: commit.slice(0, 12) });
      throw new JobFault({ kind: "lasting", cause });
    }
    const isMerged = await this.isInBase(commit);
    const base: Base = {
      mirror: this,
      commit,
      isMerged,
      isApart: !isMerged && !(await this.#has(commit, { objects: "mainOnly" })),
      files: new Map(),
      folders: new Set(),
      submodules: [],
    };
    await noteUse(this.gitFolder, commit, await this.#list(base, commit, []));
    return base;
  }

  /**
   * Adds a commit's files to the base, and gives its submodules' commits.
   * `above` are the submodules that it is inside, the innermost first.
   */
  async #list(base: Base, commit: string, above: { path: string; location: string }[]): Promise<string[]> {
    const inner: string[] = [];
    const { files, folders } = base;
    const prefix = above[0] ? `${above[0].path}/` : "";
    const listing = (await git(this.gitFolder, ["ls-tree", "-r", "-z", "--long", commit])).toString();
    let granted: Map<string, string> | undefined;
    for (const [, mode = "", oid = "", size, name = ""] of listing.matchAll(
      /(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g,
    )) {
      const path = prefix + name;
      if (!isPlainPath(path) || isWithin(path, threadFolder)) continue;
      if (mode === modes.submodule && above.length < maxSubmoduleDepth) {
        granted ??= await grantedSubmodules(this.gitFolder, commit, this.settings, above[0]?.location);
        const location = granted.get(name);
        if (location) {
          await this.#fetchSubmodule(path, location, oid);
          base.submodules.push(path);
          inner.push(oid, ...(await this.#list(base, oid, [{ path, location }, ...above])));
          continue;
        }
      }
      files.set(path, { oid, mode, bytes: Number(size) || 0 });
      for (const folder of foldersAbove(path)) folders.add(folder);
      if (files.size % filesPerTurn === 0) await setImmediate();
    }
    return inner;
  }

  async #fetchSubmodule(path: string, url: string, commit: string): Promise<void> {
    if (await this.#has(commit)) return;
    const remote = new Remote(RepositorySettings.parse({ url, channels: [] }), this.#github);
    const { stderr } = await this.fetchApart(commit, undefined, remote);
    if (!(await this.#has(commit))) await restoreKept(this.gitFolder, commit);
    if (await this.#has(commit)) return;
    throw fetchFault(
      sentence("workspace.submoduleNotFetched", { name: this.name, path, said: stderr }),
      stderr,
    );
  }

  async #has(commit: string, options?: GitOptions): Promise<boolean> {
    // Also walks its tree, since an interrupted fetch can leave a commit without its files.
    const walk = ["rev-list", "--quiet", "--objects", "--no-walk", "--end-of-options", commit];
    return (await tryGit(this.gitFolder, walk, options)).exitCode === 0;
  }

  #unreachable({ stderr }: GitResult): JobFault {
    // Git's own advice is a global setting, which Tiller would ignore.
    if (stderr.includes("dubious ownership")) {
      const cause = sentence("workspace.otherOwner", { name: this.name });
      return new JobFault({ kind: "lasting", cause });
    }
    return fetchFault(sentence("workspace.notFetched", { name: this.name, said: stderr }), stderr);
  }
}

function fetchFault(cause: Text, said: string): JobFault {
  return new JobFault(
    networkTrouble.test(said) ? { kind: "passing", cause, retryAfterMs: null } : { kind: "lasting", cause },
  );
}
