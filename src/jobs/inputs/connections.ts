import { grantedConnections } from "../../core/plan/uses.js";
import { named } from "../../core/policy.js";
import { readText } from "../../store/read-blobs.js";
import { cutMiddle } from "../../workspace/cut.js";
import type { JobContext } from "../context.js";

const maxCalls = 20;
const argumentsLength = 3000;
const outputLength = 500;

export interface ConnectionsInput {
  connections: { name: string; description: string }[];
  /** The names of those that this channel has not been granted. */
  connectionsOff: string[];
  calls: string[];
}

export async function connectionsInput(context: JobContext): Promise<ConnectionsInput> {
  const { task, policy } = context;
  const granted = grantedConnections(task, policy);
  return {
    connections: granted.map((name) => ({
      name,
      description: named(policy.connections, name)?.description ?? "",
    })),
    // Another organisation is not told what else the team has.
    connectionsOff: task.channel.shared
      ? []
      : Object.keys(policy.connections).filter((name) => !granted.includes(name)),
    calls: await callTexts(context),
  };
}

/** The task's latest outside calls, which a judge may quote as evidence. */
export function callTexts({ task, blobs }: JobContext): Promise<string[]> {
  return Promise.all(
    task.calls
      .slice(-maxCalls)
      .map(async ({ call, outcome, output }) =>
        [
          `${call.connection} ${call.tool}: ${outcome}`,
          cutMiddle(await readText(blobs, call.arguments), argumentsLength),
          cutMiddle(await readText(blobs, output), outputLength),
        ].join("\n"),
      ),
  );
}
