import { z } from "zod";
import { Text } from "../../text/sentence.js";
import { DocumentCitation } from "./citation.js";
import { Figures } from "./figures.js";

const path = z.string();
const bounds = { min: z.number(), max: z.number().nullable() };

/** A test of an artifact that code runs. Bounds are inclusive. */
export const Check = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("format"), path, format: z.enum(["markdown", "json", "yaml", "csv"]) }),
  z.object({ kind: z.literal("sections"), path, headings: z.array(z.string()) }),
  /** Dotted keys of JSON, YAML or front matter, or the columns of a CSV file. */
  z.object({ kind: z.literal("fields"), path, fields: z.array(z.string()) }),
  z.object({ kind: z.literal("syntax"), path }),
  z.object({ kind: z.literal("length"), path, unit: z.enum(["words", "characters", "lines"]), ...bounds }),
  z.object({ kind: z.literal("occurrences"), path, text: z.string(), ...bounds }),
  /** Judged by its exit status. */
  z.object({ kind: z.literal("command"), command: z.string() }),
  /** Judged by the TAP or JUnit XML that it gives. */
  z.object({ kind: z.literal("tests"), command: z.string() }),
]);
export type Check = z.infer<typeof Check>;

/** What a command did, as the control plane saw it. Whether that is a pass is for the core to say. */
export const Run = z.object({
  command: z.string(),
  /** Set when this is one link of a chain such as `lint && tests`, which was run alone. */
  part: z.string().optional(),
  /** `operator` is a check command of the repository; the others are a plan's. */
  kind: z.enum(["command", "tests", "operator"]),
  /** Null when it was stopped at a limit. */
  exitCode: z.number().nullable(),
  /** Null when the run reported no tests. */
  tests: z
    .object({
      passed: z.number(),
      skipped: z.number(),
      failed: z.array(z.string()),
      /** Those of the failures that are no test, such as a file that does not load. */
      broke: z.array(z.string()).optional(),
    })
    .nullable(),
  /** The same command on the untouched base, where there is one and the command was not meant to fail there. */
  onBase: z
    .object({ exitCode: z.number().nullable(), passed: z.number().optional(), failed: z.array(z.string()) })
    .nullable(),
  /** Cut in the middle if long. */
  output: z.string(),
});
export type Run = z.infer<typeof Run>;

/** A suite can have thousands of tests, so a report holds their number and only the first names. */
export const Names = z.object({ count: z.number(), first: z.array(z.string()) });
export type Names = z.infer<typeof Names>;

const command = z.string();
/** The worker's, if it gave one. */
const reason = z.string().nullable();

/** Something that green runs do not prove, found by comparing them with the base and the plan. */
export const Shortfall = z.discriminatedUnion("kind", [
  /** They ran on the base, and are now missing or skipped. */
  z.object({ kind: z.literal("lost"), command, tests: Names, reason }),
  /** As the base has them, they do not pass on the new code. A command that names no tests has none. */
  z.object({ kind: z.literal("outdated"), command, tests: Names, reason }),
  /** The plan said that they must pass. */
  z.object({ kind: z.literal("notGreen"), tests: Names }),
  /** No test fails without a bug fix. `tests` are the new ones, which pass without it. */
  z.object({ kind: z.literal("notReproduced"), tests: Names, reason }),
  /** Existing tests that were changed, when no check ran any test on the base. */
  z.object({ kind: z.literal("uncompared"), paths: Names }),
  /** Manifests that now run other code while installing, or take a dependency from another place. */
  z.object({ kind: z.literal("installAltered"), paths: Names }),
]);
export type Shortfall = z.infer<typeof Shortfall>;

export const CheckReport = z.object({
  /** A check of a file's content; `problem` is null on a pass. */
  files: z.array(z.object({ check: z.string(), path, problem: Text.nullable() })),
  runs: z.array(Run),
  /** A repository's scripts, CI files and existing tests that the tree touches. */
  sensitive: z.array(path),
  shortfalls: z.array(Shortfall).optional(),
  /** The footnotes of the documents. Empty if the task has read sources and they quote none. */
  citations: z.array(DocumentCitation).optional(),
  figures: Figures.optional(),
});
export type CheckReport = z.infer<typeof CheckReport>;
