import type { Answers } from "../jobs.js";
import { type Decision, sure } from "../kernel/decision.js";
import { isCode } from "../step/file-kinds.js";
import type { Task } from "../task.js";
import type { RaisedFor } from "./size.js";

const maxSmallFiles = 8;
const maxSmallDiffBytes = 20_000;
/** A screen saves the cost of reviewing a draft with a glaring fault, which is little for a short one. */
const screenAboveDiffBytes = 8000;

/** Words in a path that suggest access control, secrets, money or stored data. */
const sensitiveName =
  /(^|[^a-z])(o?auth(n|z|entication|ori[sz]ation)?|login|sessions?|permissions?|acl|security|secrets?|credentials?|passwords?|crypto|payments?|billing|migrations?)([^a-z]|$)/;

export function isSmall({ brief }: Task): boolean {
  return brief?.size.name === "small";
}

/** Nothing lowers a size. Only a new brief, with its own approval, starts small again. */
export function raiseSize({ task }: Decision, raisedFor: RaisedFor): void {
  if (isSmall(task)) sure(task.brief, "a brief").size = { name: "full", raisedFor };
}

/** Measures a draft, since a model's guess that the work is small was made before there was any. */
export function raiseSizeForDraft(d: Decision, { changes, diffBytes, automation }: Answers["check"]): void {
  const words = (path: string): string => path.replaceAll(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
  const sensitive = changes.some((change) => isCode(change) && sensitiveName.test(words(change.path)));
  if (sensitive || automation) raiseSize(d, "sensitive");
  if (changes.length > maxSmallFiles || diffBytes > maxSmallDiffBytes) raiseSize(d, "large");
}

export function needsScreen(task: Task, diffBytes: number): boolean {
  return !isSmall(task) && diffBytes > screenAboveDiffBytes;
}

/** The sceptic looks where the work of several steps meets, and at the end of a task that carries risk. */
export function needsSceptic({ stage, route, closed, brief }: Task): boolean {
  const passed = stage?.steps.filter(({ state }) => state.phase === "passed").length ?? 0;
  if (!brief || passed === 0 || stage?.changing) return false;
  if (passed > 1) return true;
  if (closed.length < route.length - 1) return false;
  const raisedFor = brief.size.name === "full" ? brief.size.raisedFor : null;
  return route.length - brief.firstStage > 1 || raisedFor === "large" || raisedFor === "sensitive";
}
