import type { Hold } from "../../core/hold.js";
import { named } from "../../core/policy.js";

/** The people and user groups whom these holds wait for in place of the requester: an operator's action names its own. */
export function actionApproversOf(holds: Hold[], byAction: Record<string, string[]> = {}): string[] {
  return holds.flatMap(({ subject }) =>
    subject.kind === "action" && subject.action.command !== null
      ? (named(byAction, subject.action.name) ?? [])
      : [],
  );
}
