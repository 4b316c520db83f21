import { z } from "zod";

/** `lessons` in tiller.yml. */
export const LessonSettings = z.strictObject({
  /** Public channels whose lessons other channels may use. */
  share: z
    .array(
      z.string().regex(/^(#\S+|[A-Z][A-Z0-9_]+)$/, 'Give a channel id, or a quoted name such as "#general"'),
    )
    .default([]),
  /** How close a lesson's vector must be to the query's. What counts as close differs between models. */
  minSimilarity: z.number().min(0).max(1).default(0.5),
});
export type LessonSettings = z.infer<typeof LessonSettings>;
