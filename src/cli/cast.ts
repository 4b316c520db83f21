import { join } from "node:path";
import type { Logger } from "pino";
import { minuteMs } from "../core/policy.js";
import { SetupError } from "../core/setup-error.js";
import { openCatalog } from "../models/catalog.js";
import { seatOf } from "../roles/casting.js";
import { loadLibrary } from "../roles/library.js";
import type { Cast } from "../roles/scene.js";
import { toolSchemas } from "../roles/tools.js";
import type { Bench } from "../workspace/jobs.js";
import { openWorkspaces } from "../workspace/open.js";
import type { Config } from "./config.js";
import type { Environment } from "./environment.js";
import { packaged } from "./package-files.js";
import { policyOf } from "./policy.js";

export interface Setup {
  environment: Environment;
  config: Config;
  logger: Logger;
  /** Actions only say what they would run. */
  rehearse: boolean;
}

/** Models, prompts and workspaces: all that does a task's work, and nothing that stores it. */
export async function openCast({
  environment,
  config,
  logger,
  rehearse,
}: Setup): Promise<Omit<Cast, "memory"> & Bench> {
  const { variables, dataDir } = environment;
  const catalog = openCatalog(config.models, variables);
  const access = accessOf(config, variables, rehearse);
  const workspaces = await openWorkspaces({
    folder: join(dataDir, "workspaces"),
    repositories: config.repositories,
    limits: { commandMs: config.limits.commandMinutes * minuteMs, memoryMb: config.limits.commandMemoryMb },
    github: { token: variables.GITHUB_TOKEN, apiUrl: variables.GITHUB_API_URL },
    rehearse,
    logger,
  });
  const folders = [...(config.prompts ? [config.prompts] : []), packaged("prompts")];
  const library = loadLibrary(folders, Object.keys(toolSchemas(workspaces)));
  const seats = [...new Set([...library.roles.keys()].map(seatOf))];
  const unknown = Object.keys(config.models.roles ?? {}).find((role) => !seats.includes(role));
  if (unknown)
    throw new SetupError(
      `models.roles.${unknown} in tiller.yml is not a role. Allowed: ${seats.join(", ")}.`,
    );
  return {
    catalog,
    workspaces,
    library,
    access,
    policy: policyOf(config, library, catalog, workspaces.nativeMissing),
  };
}

function accessOf(
  { actions }: Config,
  variables: Environment["variables"],
  rehearse: boolean,
): Bench["access"] {
  const entries = Object.entries(actions).map(([action, { hosts, env }]) => {
    const values = (rehearse ? [] : env).map((name) => {
      const value = variables[name];
      if (value === undefined)
        throw new SetupError(`actions.${action}.env in tiller.yml needs ${name} to be set.`);
      return [name, value];
    });
    return [action, { hosts, env: Object.fromEntries(values) }];
  });
  return Object.fromEntries(entries);
}
