import { z } from "zod";

/** What roles are told of a repository. Each text is bounded. */
export const Survey = z.object({
  layout: z.string(),
  /** The repository's AGENTS.md, or "". */
  instructions: z.string(),
  checkCommands: z.array(z.string()),
  /** One line for each of those commands that fails on the untouched base. */
  failingAlready: z.array(z.string()),
});
export type Survey = z.infer<typeof Survey>;
