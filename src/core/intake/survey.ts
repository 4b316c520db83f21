import { z } from "zod";

/** Settings for a repository, as its manifests suggest them. `setup` is "" where it needs none. */
export const Suggested = z.object({
  setup: z.string(),
  setupHosts: z.array(z.string()),
  checks: z.array(z.string()),
});
export type Suggested = z.infer<typeof Suggested>;

/** What roles are told of a repository. Each text is bounded. */
export const Survey = z.object({
  layout: z.string(),
  /** The repository's AGENTS.md and CLAUDE.md files, or "". */
  instructions: z.string(),
  checkCommands: z.array(z.string()),
  /** One line for each of those commands that fails on the untouched base. */
  failingAlready: z.array(z.string()),
  /** For the operator: what each command did on the base, with the end of its output if it failed. */
  trial: z
    .object({
      runs: z.array(
        z.object({ command: z.string(), tests: z.number().nullable(), failure: z.string().nullable() }),
      ),
      suggested: Suggested,
    })
    .optional(),
});
export type Survey = z.infer<typeof Survey>;
