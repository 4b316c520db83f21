import { outputs } from "../core/model-outputs.js";
import { openStage } from "../core/task.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { changedPaths } from "./inputs/files.js";
import { type GateInput, gateInput } from "./inputs/gate.js";

/** The sceptic sees the brief and the artifacts: no plan, no review, and no worker's account. */
async function doubtInput(context: JobContext): Promise<GateInput & { earlierFiles: string[] }> {
  const earlierFiles = await changedPaths(context, null, openStage(context.task).before.tree);
  return { ...(await gateInput(context, false)), earlierFiles: earlierFiles.slice(-100) };
}

/** The sceptic's search for risks at a gate. */
export const doubtJob: ModelJob<"doubt"> = {
  role: "sceptic",
  input: doubtInput,
  answer: asJson(outputs.risks),
  trees: (task) => ({ tree: task.set.tree, since: openStage(task).before.tree }),
  wantsOtherVendor: () => true,
};
