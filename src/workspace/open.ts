import { resolve } from "node:path";
import type { Logger } from "pino";
import { sure } from "../core/kernel/decision.js";
import { JobFault } from "../core/kernel/fault.js";
import type { FileKind, TreeRef } from "../core/step/tree.js";
import type { GitHubSettings } from "../github/settings.js";
import { sentence } from "../text/sentence.js";
import { runAction } from "./actions/action.js";
import { CheckRuns } from "./check-runs.js";
import { commandRunner } from "./copies/commands.js";
import { Copies } from "./copies/copies.js";
import { claimFolder, removeFolder } from "./copies/disk.js";
import { FileSet, type WorkspaceBase } from "./file-set.js";
import { asTree, carry } from "./git/carry.js";
import { passToGit } from "./git/git.js";
import { hunksBetween } from "./git/hunks.js";
import { locate } from "./git/locate.js";
import { MirrorCache } from "./git/mirror-cache.js";
import { Mirror } from "./git/mirror.js";
import { ownChanges } from "./git/own-changes.js";
import { type Comparison, diffBytes, exactPatch, readableDiff } from "./git/patch.js";
import { withGrantedSubmodules } from "./git/submodules.js";
import { instructionsOf } from "./instructions.js";
import { mergeInto } from "./merge.js";
import { parsePath } from "./paths.js";
import { openSandboxes } from "./sandbox/open.js";
import type { Limits, RepositorySettings, Variables } from "./settings.js";
import { survey } from "./survey.js";
import type { Workspaces } from "./workspace.js";

export interface WorkspaceOptions {
  /** For mirrors and copies. Everything in it can be rebuilt. */
  folder: string;
  repositories: Record<string, RepositorySettings>;
  limits: Limits;
  variables: Variables;
  github: GitHubSettings;
  /** Actions only say what they would have done. */
  rehearse: boolean;
  /** The repositories that are on the playground's own GitHub, where a push needs no rehearsing. */
  standIns?: Record<string, GitHubSettings> | undefined;
  logger: Logger;
}

export async function openWorkspaces(options: WorkspaceOptions): Promise<Workspaces> {
  const { limits, variables, logger, rehearse, standIns = {} } = options;
  const folder = await claimFolder(resolve(options.folder, "copies"));
  const sandboxes = await openSandboxes();
  passToGit(variables);
  const copies = new Copies(
    { folder, run: commandRunner(sandboxes, limits, variables), variables, logger },
    limits,
    new MirrorCache(resolve(options.folder, "mirrors"), logger),
  );
  const checks = new CheckRuns(copies);
  const mirror = mirrors(options);
  const open = async (workspace: WorkspaceBase, tree: TreeRef): Promise<FileSet> => {
    const base = workspace.base && (await mirror(workspace.base.repository).base(workspace.base.commit));
    return new FileSet(workspace, base, []).at(tree);
  };

  const comparison = async (
    workspace: WorkspaceBase,
    fromTree: TreeRef,
    toTree: TreeRef,
    kinds: FileKind[],
  ): Promise<Comparison> => {
    const [from, to] = [await open(workspace, fromTree), await open(workspace, toTree)];
    const changes = to.changesSince(from).filter((change) => kinds.includes(change.kind));
    return { from, to, paths: changes.map((change) => change.path) };
  };

  return {
    nativeMissing: sandboxes.nativeMissing,
    toolchain: (sandbox) => sandboxes[sandbox]?.toolchain ?? [],

    fetch: async (repository, signal) => mirror(repository).update(signal),

    github: (repository) =>
      Object.hasOwn(options.repositories, repository) ? mirror(repository).remote.github : null,

    locate: async (repository, named, signal) => locate(mirror(repository), named, signal),

    async overview(repository, place, signal) {
      const commit = await mirror(repository).head(signal);
      const configured = await open(
        { base: { repository, commit }, sandbox: "embedded", threadFiles: {} },
        null,
      );
      return {
        instructions: await instructionsOf(configured),
        changes: await ownChanges(mirror(repository), place, commit, signal),
      };
    },

    async prepare(repository, sandbox, signal, wanted) {
      const at = (commit: string): Promise<FileSet> =>
        open({ base: { repository, commit }, sandbox, threadFiles: {} }, null);
      const configured = await mirror(repository).update(signal);
      const commit = wanted ?? configured;
      const files = await at(commit);
      const removed = await copies.install(files, signal);
      return { commit, removed, survey: await survey(files, await at(configured), checks, signal) };
    },

    async carry(workspace, trees, commit) {
      const base = { ...sure(workspace.base, "a repository"), commit };
      const [pushed, work] = [await open(workspace, trees.pushed), await open(workspace, trees.work)];
      return carry(folder, { pushed, work, onto: await open({ ...workspace, base }, null) });
    },

    async asTree(workspace, commit) {
      await mirror(sure(workspace.base, "a repository").repository).base(commit);
      return asTree(folder, await open(workspace, null), commit);
    },

    async hunks(workspace, commit) {
      const base = sure(workspace.base, "a repository");
      const source = mirror(base.repository);
      await Promise.all([source.base(base.commit), source.base(commit)]);
      return hunksBetween(source.gitFolder, base.commit, commit);
    },

    async read(workspace, tree, path) {
      const parsed = parsePath(path);
      return "path" in parsed ? (await open(workspace, tree)).read(parsed.path) : null;
    },

    async existing(workspace, tree, paths) {
      const files = await open(workspace, tree);
      return paths.filter((path) => {
        const parsed = parsePath(path);
        return "path" in parsed && files.paths(parsed.path).length > 0;
      });
    },

    changes: async (workspace, from, to) =>
      (await open(workspace, to)).changesSince(await open(workspace, from)),

    patch: async (...compared) => exactPatch(folder, await comparison(...compared)),

    diff: async (...compared) => readableDiff(folder, await comparison(...compared)),

    diffBytes: async (...compared) => diffBytes(folder, await comparison(...compared)),

    async checkOut(workspace, tree) {
      const files = await open(workspace, tree);
      return {
        files,
        scratchFolder: folder,
        runCommand: (...request) => copies.runAndKeep(files, ...request),
      };
    },

    runChecks: async (workspace, request, signal) =>
      checks.report(await open(workspace, request.tree), request, signal),

    async merge(workspace, trees) {
      const ours = await open(workspace, trees.ours);
      const conflicts = await mergeInto(folder, {
        base: await ours.at(trees.base),
        ours,
        theirs: await ours.at(trees.theirs),
      });
      return { tree: ours.save(), conflicts };
    },

    runAction(workspace, action) {
      const isLocal = action.kind !== "command" && Object.hasOwn(standIns, workspace.base?.repository ?? "");
      return runAction({ folder, copies, rehearse: rehearse && !isLocal, open }, workspace, action);
    },

    async close() {
      await Promise.all([copies.close(), sandboxes.close()]);
      await removeFolder(folder);
    },
  };
}

function mirrors({
  folder,
  repositories,
  github,
  standIns = {},
}: WorkspaceOptions): (name: string) => Mirror {
  const byName = new Map(
    Object.entries(repositories).map(([name, settings]) => [
      name,
      new Mirror(
        resolve(folder, "mirrors"),
        name,
        withGrantedSubmodules(settings, Object.values(repositories)),
        standIns[name] ?? github,
      ),
    ]),
  );
  return (name) => {
    const mirror = byName.get(name);
    if (mirror) return mirror;
    const cause = sentence("workspace.unknownRepository", { name });
    throw new JobFault({ kind: "lasting", cause });
  };
}
