import { sentence } from "../../text/sentence.js";
import type { Decision } from "../kernel/decision.js";
import { named } from "../policy.js";
import { isCode, isSource } from "../step/file-kinds.js";
import type { Problem } from "../step/review.js";
import type { Step } from "../step/step.js";
import { type Change, FileKind } from "../step/tree.js";
import { openStage, type Task } from "../task.js";
import type { StepSpec } from "./plan.js";

/** What approving this step lets it change. A writer's step covers code only by naming the file. */
function kindsOf({ policy }: Decision, step: Step): FileKind[] {
  const writes = named(policy.workers, step.role)?.writes ?? "document";
  if (writes === "code" || step.flags.includes("namesCode")) return FileKind.options;
  return writes === "test" ? ["document", "test"] : ["document"];
}

export function namesCode({ base }: Task, { outputs }: StepSpec): boolean {
  // In a repository, any other file may be one that its programs read.
  return outputs.some(
    (path) => isSource(path) || (base !== null && /\.(json|ya?ml|toml|ini|xml)$/.test(path)),
  );
}

export function awaitsOwnApproval({ flags }: Step): boolean {
  return flags.includes("risky") || flags.includes("ungranted");
}

/** Whether the approvals given for the open stage cover a step that the navigator adds to it. */
export function isGranted(d: Decision, added: Step): boolean {
  const { task } = d;
  const { steps } = openStage(task);
  // Code cannot tell whether a new step does what a person has declined, or has yet to allow.
  if (task.declinedStep || steps.some(({ flags }) => flags.includes("risky"))) return false;
  const approved = steps.filter((step) => !awaitsOwnApproval(step));
  // One step must have had them all: what is read in one place can be sent to another that the same step reaches.
  const covers = ({ uses }: Step): boolean => added.uses.every((name) => uses.includes(name));
  if (added.uses.length > 0 && !approved.some(covers)) return false;
  const granted = approved.flatMap((step) => kindsOf(d, step));
  // Tests of a task's own code are there to have their bugs fixed.
  if (granted.includes("test") && task.brief?.result === "code") return true;
  return kindsOf(d, added).every((kind) => granted.includes(kind));
}

/** Approving all stages of a document's brief was no approval of code, and no card has shown what later steps reach. */
export function isGrantedInAdvance(d: Decision, steps: Step[]): boolean {
  if (steps.some(({ uses }) => uses.length > 0)) return false;
  const changesCode = steps.some((step) => kindsOf(d, step).length > 1);
  return !d.task.declinedStep && (d.task.brief?.result === "code" || !changesCode);
}

/** `approvedPaths` are the outputs of this step and of those that have passed. */
export function ungrantedChanges(
  d: Decision,
  step: Step,
  changes: Change[],
  approvedPaths: string[],
): Problem[] {
  if (named(d.policy.workers, step.role)?.writes !== "document") return [];
  const mayName = step.origin !== "growth" || step.flags.includes("namesCode");
  return changes
    .filter((change) => isCode(change) && !(mayName && approvedPaths.includes(change.path)))
    .map(({ path }) => ({
      severity: "high",
      location: path,
      problem: sentence("rules.codeNotGranted"),
      suggestion: "",
    }));
}
