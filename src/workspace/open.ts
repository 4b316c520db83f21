import { resolve } from "node:path";
import type { Logger } from "pino";
import { JobFault } from "../core/kernel/fault.js";
import type { FileKind, TreeRef } from "../core/step/tree.js";
import { runAction } from "./actions/action.js";
import { CheckRuns } from "./check-runs.js";
import { commandRunner } from "./copies/commands.js";
import { Copies } from "./copies/copies.js";
import { claimFolder, removeFolder } from "./copies/disk.js";
import { FileSet, type WorkspaceBase } from "./file-set.js";
import { Mirror } from "./git/mirror.js";
import { type Comparison, exactPatch, readableDiff } from "./git/patch.js";
import { mergeInto } from "./merge.js";
import { parsePath } from "./paths.js";
import { openSandboxes } from "./sandbox/open.js";
import type { GitHubSettings, Limits, RepositorySettings } from "./settings.js";
import { survey } from "./survey.js";
import type { Workspaces } from "./workspace.js";

export interface WorkspaceOptions {
  /** For mirrors and copies. Everything in it can be rebuilt. */
  folder: string;
  repositories: Record<string, RepositorySettings>;
  limits: Limits;
  github: GitHubSettings;
  /** Actions only say what they would have done. */
  rehearse: boolean;
  logger: Logger;
}

export async function openWorkspaces(options: WorkspaceOptions): Promise<Workspaces> {
  const { github, rehearse } = options;
  const folder = await claimFolder(resolve(options.folder, "copies"));
  const sandboxes = await openSandboxes();
  const copies = new Copies(folder, commandRunner(sandboxes, options.limits), options.logger);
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

    async prepare(repository, sandbox, signal) {
      const commit = await mirror(repository).update(signal);
      const files = await open({ base: { repository, commit }, sandbox, threadFiles: {} }, null);
      await copies.install(files, signal);
      return { commit, survey: await survey(files, checks, signal) };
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

    runAction: (workspace, action) =>
      runAction({ folder, copies, github, rehearse, open }, workspace, action),

    async close() {
      copies.close();
      await sandboxes.close();
      await removeFolder(folder);
    },
  };
}

function mirrors({ folder, repositories, github }: WorkspaceOptions): (name: string) => Mirror {
  const byName = new Map(
    Object.entries(repositories).map(([name, settings]) => [
      name,
      new Mirror(resolve(folder, "mirrors"), name, settings, github),
    ]),
  );
  return (name) => {
    const mirror = byName.get(name);
    if (mirror) return mirror;
    const cause = `There is no repository named ${name}. Add it under repositories in tiller.yml.`;
    throw new JobFault({ kind: "lasting", cause });
  };
}
