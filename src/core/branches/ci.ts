import { sentence, type Text } from "../../text/sentence.js";
import type { Run } from "../evidence/check.js";
import { clip } from "../kernel/decision.js";
import type { Task } from "../task.js";

/**
 * For work that is to repair CI. Tiller cannot run CI itself, so the proof is a check that fails on
 * the commit that CI failed on and passes now. That it failed before is then no excuse.
 */
export function ciVerdict({ git, brief }: Task, runs: Run[]): { failures: Text[]; notShown: Text[] } {
  const repairsCi = brief?.purpose === "fixCi" || git.answering.some(({ kind }) => kind === "failure");
  if (!repairsCi) return { failures: [], notShown: [] };
  const reproducing = runs.filter(({ onBase }) => onBase !== null && onBase.exitCode !== 0);
  const stillRed = reproducing.filter(({ exitCode }) => exitCode !== 0);
  return {
    failures: stillRed.map(({ command }) => sentence("github.stillRed", { command: clip(command, 300) })),
    notShown: reproducing.length === 0 ? [sentence("github.notReproduced")] : [],
  };
}
