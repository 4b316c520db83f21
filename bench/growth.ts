import type { RecordedRequest } from "#tiller/playground/vendors/call.js";
import type { Installation } from "./installation.js";
import { promptTokens } from "./measure.js";
import { script } from "./script.js";
import { whole } from "./table.js";
import type { Measured, Sizes } from "./targets.js";

/** What a whole task adds to the store for each step, and the size of each stage's planning request. */
async function costOf(
  { host, vendor, request }: Installation,
  stages: number,
  steps: number,
): Promise<{ bytes: number; planTokens: number[] }> {
  const before = await host.call("storedBytes");
  await (await request(script({ stages, steps }))).complete();
  const after = await host.call("storedBytes");
  const callsOf = (role: string): RecordedRequest[] =>
    vendor.requests.filter(({ call }) => call?.label?.role === role);
  const written = callsOf("writer").length;
  if (written !== stages * steps) throw new Error(`${written} steps were written, not ${stages * steps}.`);
  return { bytes: (after - before) / written, planTokens: callsOf("navigator-plan").map(promptTokens) };
}

export async function growth(
  installation: Installation,
  { stageSteps }: Sizes,
): Promise<Record<"bytesGrowth" | "contextTokensAdded", Measured>> {
  const eight = await costOf(installation, 8, stageSteps);
  const one = await costOf(installation, 1, stageSteps);
  const [second = NaN, eighth = NaN] = [eight.planTokens[1], eight.planTokens[7]];
  return {
    bytesGrowth: {
      figure: eight.bytes / one.bytes,
      madeFrom: `${whole(eight.bytes)} bytes a step over ${whole(one.bytes)}`,
    },
    contextTokensAdded: {
      figure: eighth - second,
      madeFrom: `${whole(eighth)} tokens less ${whole(second)}`,
    },
  };
}
