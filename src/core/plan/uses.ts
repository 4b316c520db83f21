import { sentence, type Text } from "../../text/sentence.js";
import type { Policy } from "../policy.js";
import type { Task } from "../task.js";
import { isGrantedTo } from "../thread/channel.js";
import type { StepSpec } from "./plan.js";
import { hasWeb, webUse } from "./web-access.js";

/** The names of the connections that the operator has granted to the task's channel. */
export function grantedConnections({ channel }: Task, { connections }: Policy): string[] {
  return Object.entries(connections)
    .filter(([, { channels }]) => isGrantedTo(channel, channels))
    .map(([name]) => name);
}

/** All that a step of this task may name in `uses`, and that an answer may read. */
export function usable(task: Task, policy: Policy): string[] {
  return [...(hasWeb(task.channel, policy) ? [webUse] : []), ...grantedConnections(task, policy)];
}

export function useProblems(task: Task, policy: Policy, steps: StepSpec[]): Text[] {
  const allowed = usable(task, policy);
  return steps.flatMap(({ id, uses }) =>
    uses
      .filter((name) => !allowed.includes(name))
      .map((name) =>
        sentence("rules.stepProblem", { id, problem: sentence("connections.notUsable", { name, allowed }) }),
      ),
  );
}
