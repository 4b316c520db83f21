import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { Constraint } from "../core/thread/constraints.js";
import { readAll } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { type GateInput, gateInput } from "./inputs/gate.js";

async function recheckInput(context: JobContext): Promise<GateInput & { late: Constraint[] }> {
  const { constraints } = sure(context.task.recheck, "a recheck");
  return { ...(await gateInput(context, true)), late: await readAll(context.blobs, constraints, Constraint) };
}

/** The sceptic sets all that has passed against the constraints that came after some of it. */
export const recheckJob: ModelJob<"recheck"> = {
  role: "sceptic",
  input: recheckInput,
  answer: asJson(outputs.risks),
};
