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
    /** Where the command runs. */
    cwd: z.string().default("."),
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
      Object.keys(url === undefined ? headers : { ...args, ...env }).length === 0,
    "headers go with url, and args and env with command.",
  );
export type ConnectionSettings = z.infer<typeof ConnectionSettings>;

export const Connections = z.record(z.string(), ConnectionSettings).superRefine((connections, context) => {
  for (const name of Object.keys(connections)) {
    if (/^[a-z][a-z0-9_-]{0,39}$/.test(name) && name !== "web") continue;
    const message = "Name it with up to 40 lower-case letters, digits, - or _, and not web.";
    context.addIssue({ code: "custom", path: [name], message });
  }
});

const reference = /\$\{([A-Za-z_]\w*)\}/g;

/** The names of the variables that its settings refer to. */
export function variablesOf({ command, args, env, url, headers }: ConnectionSettings): string[] {
  const texts = [command, ...args, ...Object.values(env), url, ...Object.values(headers)];
  return [...new Set([...texts.join("\n").matchAll(reference)].flatMap(([, name]) => name ?? []))];
}

/** The settings with each `${NAME}` replaced by that variable's value. */
export function withVariables(
  name: string,
  settings: ConnectionSettings,
  variables: Record<string, string | undefined>,
): ConnectionSettings {
  const fill = (text: string): string =>
    text.replaceAll(reference, (_, variable: string) => {
      const value = variables[variable];
      if (!value) throw new SetupError(`connections.${name} in tiller.yml needs ${variable} to be set.`);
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
