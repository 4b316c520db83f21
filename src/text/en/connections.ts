import { bold, code, type Inline, rich, type Span } from "../rich.js";

type Outcome = "succeeded" | "failed" | "unknown" | "declined";
interface Named {
  name: string;
}

/** A team's own tools: who may use them, and the calls that wait for approval. */
export const connections = {
  mayUse: ({ names }: { names: string[] }): Span[] => rich`${bold("May use: ")}${names.join(", ")}`,
  notUsable: ({ name, allowed }: { name: string; allowed: string[] }): string =>
    `uses “${name}”, which is not on in this channel. It may use: ${allowed.join(", ") || "nothing"}`,
  off: ({ name }: Named): string =>
    `The connection ${name} is off in this channel. An operator can add the channel to connections.${name}.channels in tiller.yml.`,
  webOff: "The web is off in this channel. An operator can add the channel to web.channels in tiller.yml.",
  howToReach:
    "An operator can connect a service under connections in tiller.yml, and turn on the web with web.channels.",

  title: "Change something outside Tiller",
  ask: "approve this call, or skip it.",
  asks: ({ step, tool, connection }: { step: Inline; tool: string; connection: string }): Span[] =>
    rich`The step ${step} asks to call ${code(tool)} on ${bold(connection)}, with exactly these arguments:`,
  earlier: ({ outcome }: { outcome: Outcome }): string =>
    ({
      succeeded: "The same call was made earlier in this task. Approving makes it again.",
      failed: "The same call failed earlier in this task. Approving tries it again.",
      unknown:
        "An earlier call of this tool may have taken effect. Check there first, since approving may repeat it.",
      declined: "The same call was skipped earlier in this task.",
    })[outcome],
  note: "Approve makes the call once. Skip lets the step go on without it. To change the arguments, reply in the thread.",
  ended: ({ name, outcome }: Named & { outcome: Outcome }): string =>
    ({
      succeeded: `The call ${name} was made.`,
      failed: `The call ${name} failed.`,
      unknown: `It is unknown whether the call ${name} took effect. Tiller will not repeat it, so check there.`,
      declined: `The call ${name} was skipped.`,
    })[outcome],
  notification: "A call to a connection has ended.",

  // Why a server gave no answer
  unreachable: ({ name, detail }: Named & { detail: string }): string =>
    `The connection ${name} cannot be reached: ${detail}`,
  timedOut: ({ name, seconds }: Named & { seconds: number }): string =>
    `The connection ${name} did not answer within ${seconds} s (connections.${name}.timeoutSeconds).`,
  brokeOff: ({ name, detail }: Named & { detail: string }): string =>
    `The connection ${name} gave no result: ${detail}`,
};
