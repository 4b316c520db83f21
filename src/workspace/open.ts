import { resolve } from "node:path";
import type { Logger } from "pino";
import type { TreeRef } from "../core/ref.js";
import { runAction } from "./actions/action.js";
import { CheckRuns } from "./check-runs.js";
import { commandRunner } from "./copies/commands.js";
import { Copies } from "./copies/copies.js";
import { claimFolder, removeFolder } from "./copies/disk.js";
import { FileSet, type Ground } from "./file-set.js";
import { Mirror } from "./git/mirror.js";
import { exactPatch } from "./git/patch.js";
import { mergeInto } from "./merge.js";
import { parsePath } from "./paths.js";
import { openSandboxes } from "./sandbox/open.js";
import type { GitHubSettings, Limits, RepositorySettings } from "./settings.js";
import { survey } from "./survey.js";
import { Batch } from "./tools/batch.js";
import { toolInputs } from "./tools/inputs.js";
import { WorkspaceFault, type Workspaces } from "./workspace.js";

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
  const open = async (site: Ground, tree: TreeRef): Promise<FileSet> => {
    const base = site.base && (await mirror(site.base.repository).base(site.base.commit));
    return new FileSet(site, base, []).at(tree);
  };

  return {
    tools: toolInputs,
    nativeMissing: sandboxes.nativeMissing,
    toolchain: (sandbox) => sandboxes[sandbox]?.toolchain ?? [],

    async prepare(repository, sandbox, signal) {
      const commit = await mirror(repository).update(signal);
      const files = await open({ base: { repository, commit }, sandbox, threadFiles: {} }, null);
      await copies.install(files, signal);
      return { commit, survey: await survey(files, checks, signal) };
    },

    async read(site, tree, path) {
      const parsed = parsePath(path);
      return "path" in parsed ? (await open(site, tree)).read(parsed.path) : null;
    },

    async existing(site, tree, paths) {
      const files = await open(site, tree);
      return paths.filter((path) => {
        const parsed = parsePath(path);
        return "path" in parsed && files.paths(parsed.path).length > 0;
      });
    },

    changes: async (site, from, to) => (await open(site, to)).changesSince(await open(site, from)),

    async patch(site, fromTree, toTree, kinds) {
      const [from, to] = [await open(site, fromTree), await open(site, toTree)];
      const changes = to.changesSince(from).filter((change) => kinds.includes(change.kind));
      return exactPatch(folder, { from, to, paths: changes.map((change) => change.path) });
    },

    runTools: async (site, batch, signal) =>
      new Batch({ folder, copies }, await open(site, batch.tree), batch, signal).outcome(),

    runChecks: async (site, request, signal) =>
      checks.report(await open(site, request.tree), request, signal),

    async merge(site, trees) {
      const ours = await open(site, trees.ours);
      const conflicts = await mergeInto(folder, {
        base: await ours.at(trees.base),
        ours,
        theirs: await ours.at(trees.theirs),
      });
      return { tree: ours.save(), conflicts };
    },

    runAction: (site, action) => runAction({ folder, copies, github, rehearse, open }, site, action),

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
    throw new WorkspaceFault({ kind: "lasting", cause });
  };
}
