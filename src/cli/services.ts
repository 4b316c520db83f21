import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Logger } from "pino";
import type { GitHubSettings } from "../github/settings.js";
import { gitHubSettings } from "../settings/github.js";
import { minuteMs } from "../core/policy.js";
import { SetupError } from "../core/setup-error.js";
import { modelRoleOf } from "../jobs/agent/roles.js";
import type { Services } from "../jobs/context.js";
import { type Library, loadLibrary } from "../jobs/prompts/library.js";
import { openCatalog } from "../models/catalog.js";
import type { Config } from "../settings/config.js";
import type { Environment } from "../settings/environment.js";
import { packaged } from "../settings/package-files.js";
import { policyOf } from "../settings/policy.js";
import { openConnections } from "../tools/connections/connection.js";
import { withVariables } from "../tools/connections/settings.js";
import { openWeb } from "../web/web.js";
import { openWorkspaces } from "../workspace/open.js";
import type { Workspaces } from "../workspace/workspace.js";
import { checkTemplates } from "../settings/check-templates.js";

export interface Setup {
  environment: Environment;
  config: Config;
  logger: Logger;
  /** Actions only say what they would run. */
  rehearse: boolean;
  /** The repositories that are on the playground's own GitHub. */
  standIns?: Record<string, GitHubSettings>;
}

/** Models, prompts and workspaces: all that does a task's work, and nothing that stores it. */
export async function openServices(setup: Setup): Promise<Omit<Services, "memory" | "readThread" | "slack">> {
  const { environment, config, rehearse } = setup;
  const catalog = openCatalog(config.models, environment.variables);
  const web = openWeb(config, catalog, environment.variables);
  const access = accessOf(config, environment.variables, rehearse);
  // A missing secret stops start-up, and not a task. The playground starts without a team's secrets.
  for (const [name, settings] of rehearse ? [] : Object.entries(config.connections))
    withVariables(name, settings, environment.variables);
  const [, workspaces] = await Promise.all([gitVersion(), workspacesOf(setup)]);
  const library = libraryOf(config);
  return {
    catalog,
    workspaces,
    library,
    access,
    connections: openConnections(config.connections, environment.variables),
    web,
    policy: policyOf(setup, library, catalog, workspaces.nativeMissing, web.searcher !== null),
  };
}

export function gitVersion(): Promise<string> {
  return promisify(execFile)("git", ["--version"]).then(
    ({ stdout }) => stdout.trim(),
    () => {
      throw new SetupError(
        "Tiller needs git on PATH: install it, as with apt-get install git or brew install git.",
      );
    },
  );
}

export function workspacesOf({
  environment,
  config,
  logger,
  rehearse,
  standIns,
}: Setup): Promise<Workspaces> {
  const { variables, dataDir } = environment;
  return openWorkspaces({
    folder: join(dataDir, "workspaces"),
    repositories: config.repositories,
    limits: {
      commandMs: config.limits.commandMinutes * minuteMs,
      memoryMb: config.limits.commandMemoryMb,
      diskMb: config.limits.commandDiskMb,
      cacheMb: config.limits.workspaceCacheMb,
    },
    variables,
    github: gitHubSettings(variables),
    standIns,
    rehearse,
    logger,
  }).catch((error: NodeJS.ErrnoException) => {
    if (!error.path || !(error.path.startsWith(dataDir) || dataDir.startsWith(error.path))) throw error;
    throw new SetupError(
      `${dataDir} cannot be written (${error.code}): set TILLER_DATA_DIR to a folder that this user can write.`,
    );
  });
}

export function libraryOf(config: Config): Library {
  const own = packaged("prompts");
  if (config.prompts) checkTemplates(config.prompts, own);
  const folders = config.prompts ? [config.prompts, own] : [own];
  const library = loadLibrary(folders);
  const configurable = [...new Set([...library.roles.keys()].map(modelRoleOf))];
  const unknown = Object.keys(config.models.roles ?? {}).find((role) => !configurable.includes(role));
  if (unknown)
    throw new SetupError(
      `models.roles.${unknown} in tiller.yml is not a role. Allowed: ${configurable.join(", ")}.`,
    );
  return library;
}

export function accessOf(
  { actions }: Config,
  variables: Environment["variables"],
  rehearse: boolean,
): Services["access"] {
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
