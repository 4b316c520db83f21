import { onTestFinished } from "vitest";
import { Connection } from "../../src/tools/connections/connection.js";
import { Connections } from "../../src/tools/connections/settings.js";
import { connectionTools } from "../../src/tools/connections/tools.js";
import type { ToolContext } from "../../src/tools/tool.js";

/** A connection, and a worker's three tools on it. */
export function connected(settings: object, variables: Record<string, string> = {}) {
  const connection = new Connection("desk", Connections.parse({ desk: settings }).desk, variables);
  onTestFinished(() => connection.close());
  const { signal } = new AbortController();
  const context = {
    connections: [connection],
    writes: "document",
    called: null,
    maxOutputBytes: 24_000,
    signal,
  } as ToolContext;
  const run = (name: string, input: object) =>
    connectionTools.find((tool) => tool.name === name)!.run({ connection: "desk", ...input }, context);
  const calling =
    (name: string) =>
    (tool: string, input: object = {}) =>
      run(name, { tool, arguments: JSON.stringify(input) });
  return {
    connection,
    find: (query: string) => run("connection_tools", { query }),
    read: calling("connection_read"),
    ask: calling("connection_change"),
  };
}
