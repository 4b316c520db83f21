import { z } from "zod";
import { say, type Text } from "../../text/sentence.js";
import { CheckReport } from "../evidence/check.js";
import { failedChecks, reservations } from "../evidence/verdict.js";
import { Problem } from "./review.js";
import { Change } from "./tree.js";

/** What a check of a draft, or of a gate's tree, saw besides its report. */
export const CheckedFiles = z.object({
  /** What a draft changes; at a gate, all that the task has changed. */
  changes: z.array(Change),
  /** The length of those changes as a diff, or of their text if all the files are new. */
  diffBytes: z.number(),
  /** They include a script, a CI file or a build setting of the repository. */
  automation: z.boolean(),
  /** The outputs that approved steps named. */
  approvedPaths: z.array(z.string()),
  /** The soft checks of earlier steps. See `EarlierChecks`. */
  earlier: CheckReport,
});
export type CheckedFiles = z.infer<typeof CheckedFiles>;

/** A step's own command runs among the earlier checks at a gate, and may be one of the repository's as well. */
export function allReservations({ report, earlier }: Record<"report" | "earlier", CheckReport>): Text[] {
  const all = [...reservations(report), ...reservations(earlier)];
  return [...new Map(all.map((text) => [say(text), text])).values()];
}

export function brokenEarlierChecks({ earlier }: CheckedFiles): Problem[] {
  return failedChecks(earlier, { byTester: false });
}
