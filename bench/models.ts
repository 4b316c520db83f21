import { sure } from "#tiller/core/kernel/decision.js";
import type { CallLabel } from "#tiller/models/model.js";
import type { Answer } from "#tiller/playground/vendors/call.js";
import { startVendorServer, type VendorServer } from "#tiller/playground/vendors/server.js";

/** A model's answer to each call, by the call's label. */
export type Script = (label: CallLabel) => Answer;

export const json = <T>(value: T): Answer => ({ text: JSON.stringify(value) });

/** A stand-in for Anthropic's API, and the variables that point Tiller at it. */
export async function startModels(script: Script): Promise<{ vendor: VendorServer; env: NodeJS.ProcessEnv }> {
  const vendor = await startVendorServer({ answer: ({ label }) => script(sure(label, "a labelled call")) });
  return { vendor, env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: vendor.url, LOG_LEVEL: "warn" } };
}
