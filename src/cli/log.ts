import { type DestinationStream, type Logger, pino } from "pino";
import { SetupError } from "../core/setup-error.js";
import { StoreUnavailable } from "../store/store.js";
import type { Config } from "../settings/config.js";
import type { Variables } from "../settings/environment.js";
import { secretVariablesOf } from "../tools/connections/settings.js";

const secretName = /TOKEN|SECRET|KEY|PASSWORD/;
/** Anything shorter is a placeholder, and hiding it would only garble other words. */
const shortestSecret = 8;
const maxCauses = 4;

/** The values that no output may hold: keys, passwords in addresses, and what actions and connections are given. */
export function secretsOf(variables: Variables, { actions, connections, models }: Config): string[] {
  const named = [
    ...Object.values(actions).flatMap(({ env }) => env),
    ...Object.values(connections).flatMap((settings) => secretVariablesOf(settings, variables)),
    ...Object.values(models.providers ?? {}).map(({ apiKeyEnv }) => apiKeyEnv),
  ];
  return Object.entries(variables)
    .map(([name, value = ""]) =>
      secretName.test(name) || named.includes(name) ? value : (/:\/\/[^/:]*:([^/]*)@/.exec(value)?.[1] ?? ""),
    )
    .filter((secret) => secret.length >= shortestSecret)
    .toSorted((a, b) => b.length - a.length);
}

export function hide(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

/** Logs go to standard error, so that a command's own output can be piped. */
export function openLog(
  level: string,
  secrets: string[],
  destination: DestinationStream = pino.destination({ dest: 2, sync: true }),
): Logger {
  const detailed = level === "debug" || level === "trace";
  const asLogged = secrets.map((secret) => JSON.stringify(secret).slice(1, -1));
  return pino(
    {
      level,
      serializers: { err: (error: unknown) => describe(error, detailed, maxCauses) },
      hooks: { streamWrite: (line) => hide(line, asLogged) },
    },
    destination,
  );
}

/**
 * Pino would copy every property, and the SDKs' errors carry requests, headers and bodies. Even a
 * message may quote its input, as JSON.parse's does, so an unknown one is for the debug level only.
 */
function describe(error: unknown, detailed: boolean, causesLeft: number): object {
  if (!(error instanceof Error)) return { type: typeof error, message: detailed ? String(error) : undefined };
  const { code, syscall } = error as NodeJS.ErrnoException;
  const known = error instanceof SetupError || error instanceof StoreUnavailable || syscall !== undefined;
  const stack = (error.stack ?? "").replace(error.message, "");
  return {
    type: error.constructor.name,
    code,
    message: known || detailed ? error.message : "(shown with LOG_LEVEL=debug)",
    stack: stack.match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm) ?? [],
    cause: error.cause && causesLeft > 0 ? describe(error.cause, detailed, causesLeft - 1) : undefined,
  };
}
