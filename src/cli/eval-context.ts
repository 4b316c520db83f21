import { join } from "node:path";
import { agentLibrary } from "../evals/arms.js";
import { fingerprint, modelsOf } from "../evals/conditions.js";
import type { EvalContext } from "../evals/evaluate.js";
import type { Conditions } from "../evals/report.js";
import { makeRepositories } from "../evals/repositories.js";
import { noSlack, readThread } from "../evals/requester.js";
import type { SuiteTask } from "../evals/suite.js";
import type { Memory } from "../jobs/context.js";
import { performerOf } from "../jobs/perform.js";
import { loadLibrary } from "../jobs/prompts/library.js";
import { Tasks } from "../runtime/tasks.js";
import type { Config } from "../settings/config.js";
import { packaged } from "../settings/package-files.js";
import { openEngine } from "./engine.js";
import { openServices, type Setup } from "./services.js";

/** No run may learn from another, or reuse its work. */
const noMemory: Memory = { relevantLessons: async () => [], recall: async () => null };

/** Tiller with the team's models, prompts and limits, and none of its store, repositories or actions. */
export async function openEvalContext(
  team: Setup,
  suite: SuiteTask[],
): Promise<EvalContext & Omit<Conditions, "cap"> & { close(): Promise<void> }> {
  const promptFolders = [...(team.config.prompts ? [team.config.prompts] : []), packaged("prompts")];
  const folder = join(
    team.environment.dataDir,
    "evals",
    fingerprint(team.config, team.environment.variables, suite, promptFolders),
  );
  const environment = { ...team.environment, dataDir: folder, redisUrl: undefined };
  // The store first, since its lock keeps a second eval out of this folder.
  const { store, scheduler } = await openEngine({ ...team, environment });
  const config: Config = {
    ...team.config,
    repositories: await makeRepositories(join(folder, "repositories"), suite),
    actions: {},
    connections: {},
    // The eval's own cap replaces the daily budgets.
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
        slack: noSlack,
        readThread: (task, blobs) => readThread(store, run, task, blobs),
      }),
    async close() {
      await Promise.all([workspaces.close(), store.close()]);
    },
  };
}
