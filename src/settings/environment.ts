import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "dotenv";
import { z } from "zod";
import { SetupError } from "../core/setup-error.js";
import { readOperatorFile, textOf } from "./text-file.js";

/** Every variable that is set and not blank. */
export type Variables = Record<string, string | undefined>;

const logLevels = ["silent", "fatal", "error", "warn", "info", "debug", "trace"];

/** Each message finishes a sentence that starts with the variable's name, and none repeats its value. */
const Settings = z.object({
  PORT: z
    .string()
    .refine((text) => /^\d+$/.test(text) && Number(text) <= 65_535, "must be a number from 0 to 65535")
    .transform(Number)
    .optional(),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(logLevels, `must be one of ${logLevels.join(", ")}`))
    .default("info"),
  REDIS_URL: z
    .url({ protocol: /^rediss?$/, error: "must be an address that starts with redis:// or rediss://" })
    .optional(),
  TILLER_REDIS_REPLICATED: z.stringbool("must be true or false").default(false),
  TILLER_METRICS_TOKEN: z
    .string()
    .regex(
      /^[!-~]{16,}$/,
      "must be at least 16 ASCII characters with no spaces, as from `openssl rand -hex 16`",
    )
    .optional(),
  GITHUB_API_URL: z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" }).optional(),
  TILLER_DATA_DIR: z.string().default(".tiller"),
  TILLER_CONFIG: z.string().optional(),
  TILLER_HOST: z.string().optional(),
  TILLER_SLACK_RATE_SCALE: z.coerce.number<string>("must be a number").positive("must be above 0").default(1),
});

export interface Environment {
  variables: Variables;
  port: number | undefined;
  host: string | undefined;
  logLevel: string;
  redisUrl: string | undefined;
  /** The operator's word that the provider's replication stands in for the append-only file. */
  redisReplicated: boolean;
  metricsToken: string | undefined;
  dataDir: string;
  configFile: string | undefined;
  /** Multiplies the rate limits that Tiller keeps to, for a Slack whose own are as much higher. */
  slackRateScale: number;
}

/** The process's own variables win over those in `.env`. */
export function readEnvironment(own: Variables = process.env, file = ".env"): Environment {
  // A Python environment is often a folder of this name.
  const isThere = statSync(file, { throwIfNoEntry: false })?.isDirectory() === false;
  const saved = isThere ? parse(textOf(file, readOperatorFile(file))) : {};
  const variables = Object.fromEntries(
    [...Object.entries(saved), ...Object.entries(own)].flatMap(([name, value]) =>
      value?.trim() ? [[name, value.trim()]] : [],
    ),
  );
  const { data, error } = Settings.safeParse(variables);
  if (error) throw new SetupError(`${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
  return {
    variables,
    port: data.PORT,
    host: data.TILLER_HOST,
    logLevel: data.LOG_LEVEL,
    redisUrl: data.REDIS_URL,
    redisReplicated: data.TILLER_REDIS_REPLICATED,
    metricsToken: data.TILLER_METRICS_TOKEN,
    dataDir: resolve(data.TILLER_DATA_DIR),
    configFile: data.TILLER_CONFIG,
    slackRateScale: data.TILLER_SLACK_RATE_SCALE,
  };
}

export function playgroundFolder(dataDir: string): string {
  return join(dataDir, "playground");
}

export interface SlackTokens {
  botToken: string;
  connection: { appToken: string } | { signingSecret: string };
  apiUrl: string | undefined;
}

/** Null when none is set, which means the playground. Some but not all is a mistake. */
export function slackTokens(variables: Variables): SlackTokens | null {
  const {
    SLACK_BOT_TOKEN: botToken,
    SLACK_APP_TOKEN: appToken,
    SLACK_SIGNING_SECRET: signingSecret,
  } = variables;
  const connection = appToken ? { appToken } : signingSecret ? { signingSecret } : null;
  if (botToken && connection) return { botToken, connection, apiUrl: variables.SLACK_API_URL };
  if (botToken) {
    throw new SetupError(
      "SLACK_APP_TOKEN is missing: set it to the app-level token (xapp-…), or set SLACK_SIGNING_SECRET for HTTP mode.",
    );
  }
  if (connection)
    throw new SetupError("SLACK_BOT_TOKEN is missing: set it to the Bot User OAuth Token (xoxb-…).");
  return null;
}
