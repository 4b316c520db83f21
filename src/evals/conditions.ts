import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { modelRoleOf } from "../jobs/agent/roles.js";
import type { Library } from "../jobs/prompts/library.js";
import { jobTable } from "../jobs/table.js";
import { type Catalog, openCatalog } from "../models/catalog.js";
import { tiers } from "../models/settings.js";
import type { Config } from "../settings/config.js";
import type { Variables } from "../settings/environment.js";
import { packaged } from "../settings/package-files.js";
import { readFolder } from "./read-suite.js";
import type { Conditions } from "./report.js";
import type { Files, SuiteTask } from "./suite.js";

/** Names all that a result depends on, so that runs under other conditions go to another store. */
export function fingerprint(
  config: Config,
  variables: Variables,
  suite: SuiteTask[],
  promptFolders: string[],
): string {
  const catalog = openCatalog(config.models, variables);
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

export function modelsOf({ roles }: Library, catalog: Catalog): Conditions["models"] {
  const unused = [jobTable.digest.role, jobTable.mention.role];
  const lines = [...roles.values()]
    .filter(({ name }) => !unused.includes(name))
    .map(({ name, tier }) => {
      const role = modelRoleOf(name);
      const model =
        name === jobTable.doubt.role ? catalog.otherVendor(name, tier) : catalog.forRole(role, tier);
      return [`${role} ${tier}`, { role, tier, model: model.name }] as const;
    });
  return [...new Map(lines).values()];
}
