import { clip, type Decision, storeBlob } from "../kernel/decision.js";
import { openStage } from "../task.js";

const charactersPerToken = 4;
const entryLength = 300;

/** Notes a decision for the navigator's later calls in this stage. Past its cap, older entries give way to each step's state. */
export function logDecision(d: Decision, entry: string): void {
  const stage = openStage(d.task);
  const cap = d.policy.limits.decisionLogTokens * charactersPerToken;
  stage.log.entries.push(clip(entry, entryLength));
  if (stage.log.entries.join("").length <= cap) return;
  stage.log = {
    checkpoint: stage.steps.map(({ id, role, state }) => `${id} (${role}): ${state.phase}`),
    entries: stage.log.entries.slice(-Math.max(1, Math.floor(cap / 2 / entryLength))),
    folded: storeBlob(d, stage.log),
  };
}
