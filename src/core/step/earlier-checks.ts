import type { Check } from "../evidence/check.js";
import type { StepSpec } from "../plan/plan.js";
import { isPatched } from "./file-kinds.js";
import type { Step } from "./step.js";
import type { Change } from "./tree.js";

type FileCheck = Extract<Check, { path: string }>;

/** The checks of passed steps that must run again, in two sets. */
export interface EarlierChecks {
  /** That a file can be parsed. No request outdates these, so they count as the step's own. */
  firm: Check[];
  /** A person may since have asked for what breaks these, so a failure is put to them in the end. */
  soft: Check[];
  /** Delivered files, which should still be there. */
  kept: string[];
}

const isFirm = ({ kind }: Check): boolean => kind === "format" || kind === "syntax";
const onFile = (check: Check): check is FileCheck => "path" in check;

/** A later step's check replaces one of the same kind on the same file. */
function subjectOf(check: Check): string {
  if (!onFile(check)) return check.command;
  return JSON.stringify([
    check.kind,
    check.path,
    "text" in check && check.text,
    "unit" in check && check.unit,
  ]);
}

/**
 * Every check that the changed files ever had. `passed` is oldest first, and `own` are the checks
 * that run anyway. Test commands are left out, since every gate runs them all.
 */
export function earlierChecks(
  passed: (StepSpec & Pick<Step, "origin">)[],
  own: Check[],
  changes: Change[],
  deliverables: string[],
): EarlierChecks {
  const present = new Set(changes.filter(({ status }) => status !== "removed").map(({ path }) => path));
  const bySubject = new Map<string, Check[]>();
  for (const { checks, outputs, origin } of passed) {
    // A command names no file, so it goes with those of its step: any code, if the step named none.
    const touched = outputs.length > 0 ? outputs.some((path) => present.has(path)) : changes.some(isPatched);
    const due = checks.filter((check) =>
      onFile(check) ? present.has(check.path) : touched && check.kind === "command",
    );
    for (const subject of new Set(due.map(subjectOf))) {
      // Nobody approved the checks of a step that was added later, so they loosen none.
      const kept = origin === "growth" ? (bySubject.get(subject) ?? []) : [];
      bySubject.set(subject, [...kept, ...due.filter((check) => subjectOf(check) === subject)]);
    }
  }
  for (const check of own) bySubject.delete(subjectOf(check));
  const checks = [...bySubject.values()].flat();
  return { firm: checks.filter(isFirm), soft: checks.filter((check) => !isFirm(check)), kept: deliverables };
}
