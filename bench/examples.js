import { packaged } from "../dist/settings/package-files.js";
import { loadExamples, play } from "../dist/playground/playback.js";
import { promptTokens, sum } from "./measure.js";

function byRole(requests) {
  return [...new Set(requests.map(({ call }) => call.label.role))].map((role) => {
    const usages = requests.filter(({ call }) => call.label.role === role).map(({ usage }) => usage);
    return {
      role,
      calls: usages.length,
      input: sum(usages.map(promptTokens)),
      cached: sum(usages.map((usage) => usage.cacheReadTokens)),
      output: sum(usages.map((usage) => usage.outputTokens)),
    };
  });
}

export const examples = loadExamples(packaged("examples"));

/**
 * Tiller's real prompts for one example, against its stored answers.
 * @param {import("./rig.js").Rig} rig One that is furnished for the example.
 * @param {import("../src/playground/playback.js").Example} example
 */
export async function tokensByRole(rig, example) {
  rig.answerWith((call) => play([example], call));
  await (await rig.request()).complete();
  return byRole(rig.vendor.requests);
}
