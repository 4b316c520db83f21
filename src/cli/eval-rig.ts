import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { JobFault } from "../core/kernel/fault.js";
import { SetupError } from "../core/setup-error.js";
import { agentLibrary } from "../evals/arms.js";
import type { Rig } from "../evals/evaluate.js";
import { readFolder } from "../evals/read-suite.js";
import type { Conditions } from "../evals/report.js";
import { readThread } from "../evals/requester.js";
import type { Files, SuiteTask } from "../evals/suite.js";
import { seatOf } from "../jobs/agent/roles.js";
import type { Memory } from "../jobs/context.js";
import { performerOf } from "../jobs/perform.js";
import { type Library, loadLibrary } from "../jobs/prompts/library.js";
import { jobTable } from "../jobs/table.js";
import { type Catalog, openCatalog } from "../models/catalog.js";
import { tiers } from "../models/settings.js";
import { Tasks } from "../runtime/tasks.js";
import type { Config } from "../settings/config.js";
import { packaged } from "../settings/package-files.js";
import { git, makeBare } from "../workspace/git/git.js";
import { RepositorySettings } from "../workspace/settings.js";
import { openEngine } from "./engine.js";
import { openServices, type Setup } from "./services.js";

/** No run may learn from another, or reuse its work. */
const noMemory: Memory = { relevantLessons: async () => [], recall: async () => null };

/** Tiller with the team's models, prompts and limits, and none of its store, repositories or actions. */
export async function openRig(
  team: Setup,
  suite: SuiteTask[],
): Promise<Rig & Omit<Conditions, "cap"> & { close(): Promise<void> }> {
  const promptFolders = [...(team.config.prompts ? [team.config.prompts] : []), packaged("prompts")];
  const folder = join(team.environment.dataDir, "evals", fingerprint(team, suite, promptFolders));
  const environment = { ...team.environment, dataDir: folder, redisUrl: undefined };
  // The store first, since its lock keeps a second eval out of this folder.
  const { store, scheduler } = await openEngine({ ...team, environment });
  const config: Config = {
    ...team.config,
    repositories: await makeRepositories(join(folder, "repositories"), suite),
    actions: {},
    // The cap takes the place of these.
    limits: { ...team.config.limits, dailyBudgetUsd: Infinity, dailyBudgetTokens: Infinity },
  };
  const opened = await openServices({ ...team, environment, config, rehearse: true });
  const { workspaces, catalog } = opened;
  // The embedded sandbox is the same on every machine, and cannot read a suite's files from the disk.
  const policy = { ...opened.policy, nativeMissing: "An eval runs code in the embedded sandbox only." };
  const services = { ...opened, policy, memory: noMemory };
  const library = loadLibrary([packaged("prompts/evals"), ...promptFolders]);
  const agentServices = { ...services, library: agentLibrary(library) };
  return {
    suite,
    folder,
    tasks: new Tasks({ store, policy, followers: [] }),
    scheduler,
    workspaces,
    library,
    logger: team.logger,
    models: modelsOf(services.library, catalog),
    performerFor: (run) =>
      performerOf({
        ...(run.arm === "single" ? agentServices : services),
        readThread: (task, blobs) => readThread(store, run, task, blobs),
      }),
    async close() {
      await Promise.all([workspaces.close(), store.close()]);
    },
  };
}

/** Names all that a result depends on, so that runs under other conditions go to another store. */
function fingerprint({ config, environment }: Setup, suite: SuiteTask[], promptFolders: string[]): string {
  const catalog = openCatalog(config.models, environment.variables);
  const models = tiers.map((tier) => [catalog.forRole("", tier).name, catalog.otherVendor("", tier).name]);
  // What an operator raises to get through an outage changes no result.
  const settings = { ...config.models, idleSeconds: 0, totalSeconds: 0 };
  const limits = { ...config.limits, attemptsPerCall: 0, retryMinutes: 0 };
  const { version } = JSON.parse(readFileSync(packaged("package.json"), "utf8"));
  const conditions = [version, models, settings, limits, suite, promptFolders.map(readFolder)];
  const text = JSON.stringify(conditions, (_, value) =>
    value instanceof Map
      ? [...(value as Files)].map(([path, bytes]) => [path, bytes.toString("base64")])
      : value,
  );
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

function modelsOf({ roles }: Library, catalog: Catalog): Conditions["models"] {
  const unused = [jobTable.digest.role, jobTable.mention.role];
  const lines = [...roles.values()]
    .filter(({ name }) => !unused.includes(name))
    .map(({ name, tier }) => {
      const role = seatOf(name);
      const model =
        name === jobTable.doubt.role ? catalog.otherVendor(name, tier) : catalog.forRole(role, tier);
      return [`${role} ${tier}`, { role, tier, model: model.name }] as const;
    });
  return [...new Map(lines).values()];
}

/** Each task's repository is granted to that task's channel alone. */
async function makeRepositories(folder: string, suite: SuiteTask[]): Promise<Config["repositories"]> {
  const repositories: Config["repositories"] = {};
  for (const { name, repository } of suite.filter((task) => task.repository.size > 0)) {
    const path = join(folder, name);
    await commitFiles(path, repository).catch((error: unknown) => {
      throw error instanceof JobFault ? new SetupError(error.message) : error;
    });
    repositories[name] = RepositorySettings.parse({ path, base: "main", channels: [name] });
  }
  return repositories;
}

/** The same files always give the same commit, so a resumed run finds its base again. */
async function commitFiles(gitFolder: string, files: Files): Promise<void> {
  await makeBare(gitFolder);
  const head = "commit refs/heads/main\ncommitter Tiller <tiller@localhost> 0 +0000\ndata 6\nBegin\n";
  const parts = [...files].flatMap(([path, bytes]) => [
    Buffer.from(`M 100644 inline ${JSON.stringify(path)}\ndata ${bytes.length}\n`),
    bytes,
  ]);
  await git(gitFolder, ["fast-import", "--quiet", "--force"], {
    input: Buffer.concat([Buffer.from(head), ...parts]),
  });
}
