import { sure } from "../core/kernel/decision.js";
import { named } from "../core/policy.js";
import { readText } from "../store/read-blobs.js";
import { cutMiddle } from "../workspace/cut.js";
import type { CodeJob } from "./definition.js";

const maxOutputLength = 24_000;

/** Makes a call that a person approved, with the very text that its card showed. */
export const callJob: CodeJob<"call"> = {
  async run({ connections, blobs }, { call }) {
    const connection = sure(named(connections, call.connection), "a granted connection");
    const input = JSON.parse(await readText(blobs, call.arguments)) as Record<string, unknown>;
    const changed = await connection.change(call.tool, input);
    return "text" in changed
      ? { outcome: changed.outcome, output: blobs.add(cutMiddle(changed.text, maxOutputLength)), cause: null }
      : { ...changed, output: null };
  },
};
