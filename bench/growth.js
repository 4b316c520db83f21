import { promptTokens } from "./measure.js";
import { script } from "./script.js";

/** Per step, over a whole task: all the time that the process is busy, and all that is added to the store. */
async function costOf(rig, stages, steps) {
  const { host, vendor } = rig;
  rig.answerWith(script({ stages, steps }));
  const [bytesBefore, msBefore] = [await host.call("storedBytes"), await host.call("busyMs")];
  await (await rig.request()).complete();
  const [ms, bytes] = [await host.call("busyMs"), await host.call("storedBytes")];
  const callsOf = (role) => vendor.requests.filter(({ call }) => call.label.role === role);
  const written = callsOf("writer").length;
  if (written !== stages * steps) throw new Error(`${written} steps were written, not ${stages * steps}.`);
  return {
    ms: (ms - msBefore) / written,
    bytes: (bytes - bytesBefore) / written,
    planTokens: callsOf("navigator-plan").map(({ usage }) => promptTokens(usage)),
  };
}

/**
 * @param {import("./rig.js").Rig} rig
 * @param {{ stageSteps: number }} sizes
 */
export async function growth(rig, { stageSteps }) {
  // The short task goes second. Code gets faster as it warms, which must not flatter the long one.
  const eight = await costOf(rig, 8, stageSteps);
  const one = await costOf(rig, 1, stageSteps);
  const [stage2, stage8] = [eight.planTokens[1], eight.planTokens[7]];
  return {
    timeGrowth: eight.ms / one.ms,
    bytesGrowth: eight.bytes / one.bytes,
    contextTokensAdded: stage8 - stage2,
    msPerStep: { one: one.ms, eight: eight.ms },
    bytesPerStep: { one: one.bytes, eight: eight.bytes },
    planningTokens: { stage2, stage8 },
  };
}
