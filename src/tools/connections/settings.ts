import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { SetupError } from "../../core/setup-error.js";

/** YAML reads a port or a flag as a number or a boolean, and a process takes only text. */
const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const ConnectionSettings = z
  .strictObject({
    type: z
      .enum(
        ["stdio", "http", "streamable-http"],
        "Use stdio or http. The older sse transport is not supported.",
      )
      .optional(),
    command: z.string().trim().min(1).optional(),
    args: z.array(word).default([]),
    env: z.record(z.string(), word).default({}),
    /** Where the command runs. Not in Tiller's own folder, since many servers load the .env that they find. */
    cwd: z.string().default("/"),
    url: z
      .string()
      .regex(/^(https?:\/\/|\$\{)/, "Give an address that starts with https:// or http://.")
      .optional(),
    headers: z.record(z.string(), word).default({}),

    channels: z.array(z.string()).default([]),
    /** Tells the navigator what it is for. */
    description: z.string().default(""),
    /** The only tools that are called without a person's approval. */
    readOnly: z.array(z.string()).default([]),
    timeoutSeconds: z.number().positive().max(3600).default(60),
  })
  .refine(
    ({ command, url }) => (command === undefined) !== (url === undefined),
    "Give either command, for a server that Tiller starts, or url.",
  )
  .refine(
    ({ url, args, env, headers }) =>
      Object.keys(url === undefined ? headers : env).length === 0 && (url === undefined || args.length === 0),
    "headers go with url, and args and env with command.",
  )
  .refine(
    (settings) => !JSON.stringify(settings).includes("${input:"),
    "Tiller cannot prompt for ${input:…}. Set a variable, and write ${ITS_NAME}.",
  );
export type ConnectionSettings = z.infer<typeof ConnectionSettings>;

function nameProblem(name: string): string | null {
  if (name === "mcpServers" || name === "servers") return `Leave out the ${name} line, and keep its entries.`;
  if (/^[a-z][\w-]{0,39}$/i.test(name) && name.toLowerCase() !== "web") return null;
  return "Name it with up to 40 letters, digits, - or _, and not web.";
}

export const Connections = z
  .record(z.string(), z.unknown())
  .superRefine((connections, context) => {
    for (const name of Object.keys(connections)) {
      const message = nameProblem(name);
      if (message !== null) context.addIssue({ code: "custom", path: [name], message });
    }
  })
  .pipe(z.record(z.string(), ConnectionSettings));

/** `${NAME}`, and the forms that vendors' pages also use: `${env:NAME}` and `${NAME:-default}`. */
const reference = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The variables that its settings refer to, but for those that name a file, as its results will too. */
export function secretVariablesOf(
  { command, args, env, url, headers }: ConnectionSettings,
  variables: Record<string, string | undefined>,
): string[] {
  const texts = [command, ...args, ...Object.values(env), url, ...Object.values(headers)];
  const names = [...texts.join("\n").matchAll(reference)].flatMap(([, name]) => name ?? []);
  const isPath = (value = ""): boolean => isAbsolute(value) && existsSync(value);
  return [...new Set(names)].filter((name) => !isPath(variables[name]));
}

/** The settings with each `${NAME}` replaced by that variable's value. */
export function withVariables(
  name: string,
  settings: ConnectionSettings,
  variables: Record<string, string | undefined>,
): ConnectionSettings {
  const fill = (text: string): string =>
    text.replaceAll(reference, (_, variable: string, fallback?: string) => {
      const value = variables[variable] || fallback;
      if (value === undefined)
        throw new SetupError(`connections.${name} in tiller.yml needs ${variable} to be set.`);
      return value;
    });
  const fillAll = (table: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(table).map(([key, value]) => [key, fill(value)]));
  const { command, args, env, url, headers } = settings;
  return {
    ...settings,
    command: command && fill(command),
    args: args.map(fill),
    env: fillAll(env),
    url: url && fill(url),
    headers: fillAll(headers),
  };
}
