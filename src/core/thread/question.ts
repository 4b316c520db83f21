import { z } from "zod";

export const Question = z.object({
  text: z.string(),
  suggestions: z.array(z.string()),
  /** What Tiller would do without an answer. */
  assumption: z.string(),
});
export type Question = z.infer<typeof Question>;
