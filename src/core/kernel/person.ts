import { z } from "zod";

/** Who someone is, found out before their event reaches the core. */
export const Person = z.object({
  id: z.string(),
  standing: z.enum(["member", "guest", "external", "bot"]),
  /** Configured as an approver for the task's channel. */
  approver: z.boolean(),
  /** The operator's actions that name this person as an approver. */
  actions: z.array(z.string()),
});
export type Person = z.infer<typeof Person>;
