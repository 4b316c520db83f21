import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { Limits } from "../core/policy.js";
import { SetupError } from "../core/setup-error.js";
import { LessonSettings } from "../memory/settings.js";
import { ModelSettings } from "../models/settings.js";
import { SlackSettings } from "../slack/settings.js";
import { Connections } from "../tools/connections/settings.js";
import { WebSettings } from "../web/settings.js";
import { RepositorySettings } from "../workspace/settings.js";
import { parseSettings } from "./settings-file.js";
import { readOperatorFile } from "./text-file.js";

const approvers = SlackSettings.shape.approvers;

const ActionSettings = z.strictObject({
  command: z.string().trim().min(1),
  /** Tells the navigator when to pick it. */
  description: z.string().default(""),
  repository: z.string(),
  approvers: approvers
    .unwrap()
    .valueType.min(1, "Name at least one person or user group who may approve it."),
  hosts: z.array(z.string()).default([]),
  /** Names of variables that the command is given from Tiller's environment. */
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*$/, "Give the name of a variable, and not its value."))
    .default([]),
});

const positiveCount = (byDefault: number): z.ZodDefault<z.ZodInt> => z.int().positive().default(byDefault);

const Config = z
  .strictObject({
    models: ModelSettings.prefault({}),
    limits: Limits.prefault({}),
    approvers,
    repositories: z.record(z.string(), RepositorySettings).default({}),
    actions: z.record(z.string(), ActionSettings).default({}),
    connections: Connections.default({}),
    web: WebSettings.prefault({}),
    /** A folder that overrides prompts and adds worker roles. */
    prompts: z.string().optional(),
    lessons: LessonSettings.prefault({}),
    concurrency: z
      .strictObject({ modelCalls: positiveCount(16), workspaceJobs: positiveCount(16) })
      .prefault({}),
    /** Ended tasks are kept for ever without it. */
    retentionDays: z.number().positive().optional(),
  })
  .superRefine(({ actions, repositories }, context) => {
    for (const [name, { repository }] of Object.entries(actions)) {
      if (Object.hasOwn(repositories, repository)) continue;
      const message = `Name one of the repositories: ${Object.keys(repositories).join(", ") || "there are none yet"}.`;
      context.addIssue({ code: "custom", path: ["actions", name, "repository"], message });
    }
  });
export type Config = z.infer<typeof Config>;

export function configFileOf(named: string | undefined): string | undefined {
  return named ?? ["tiller.yml", "tiller.yaml"].find((name) => existsSync(name));
}

/** `tiller.yml` is optional, but a file that `TILLER_CONFIG` names must be there. */
export function readConfig(named: string | undefined): Config {
  const file = configFileOf(named);
  if (file === undefined) return Config.parse({});
  if (!existsSync(file)) throw new SetupError(`TILLER_CONFIG names ${file}, which does not exist.`);
  const config = parseSettings(file, readOperatorFile(file), Config);

  const beside = (path: string): string => resolve(dirname(file), path);
  for (const repository of Object.values(config.repositories)) repository.path &&= beside(repository.path);
  for (const connection of Object.values(config.connections)) connection.cwd = beside(connection.cwd);
  config.prompts &&= beside(config.prompts);
  if (config.prompts && !(existsSync(config.prompts) && statSync(config.prompts).isDirectory())) {
    throw new SetupError(`prompts in ${file} names ${config.prompts}, which is not a folder.`);
  }
  return config;
}
