import { say } from "../../../text/sentence.js";
import { Connection } from "../../../tools/connections/connection.js";
import type { ConnectionSettings } from "../../../tools/connections/settings.js";
import type { Setup } from "../../services.js";
import { type Finding, fail, note, ok } from "./finding.js";

/** Connects and lists the tools. It calls none of them. */
export async function checkConnection(
  name: string,
  settings: ConnectionSettings,
  { environment }: Setup,
): Promise<Finding[]> {
  const connection = new Connection(name, settings, environment.variables);
  const listed = await connection.tools().finally(() => connection.close());
  if (!listed.ok) return [fail(`${say(listed.cause)} Check connections.${name} in tiller.yml.`)];
  const tools = listed.value.map((tool) => tool.name);
  const list = (names: string[]): string => names.join(", ") || "none";
  const absent = settings.readOnly.filter((tool) => !tools.includes(tool));
  return [
    ok(
      `Connected. Read-only, so called without asking: ${list(tools.filter((tool) => connection.onlyReads(tool)))}.`,
    ),
    ok(`Each call needs approval: ${list(tools.filter((tool) => !connection.onlyReads(tool)))}.`),
    ...(absent.length > 0
      ? [note(`connections.${name}.readOnly names tools that it does not have: ${list(absent)}.`)]
      : []),
    ...(settings.channels.length === 0
      ? [note(`It is off everywhere until connections.${name}.channels names a channel.`)]
      : []),
  ];
}
