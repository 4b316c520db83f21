import { z } from "zod";

export const stageNames = [
  "frame",
  "explore",
  "define",
  "design",
  "build",
  "verify",
  "deliver",
  "reflect",
] as const;
export const StageName = z.enum(stageNames);
export type StageName = z.infer<typeof StageName>;

export const Brief = z.object({
  title: z.string(),
  language: z.string(),
  goal: z.string(),
  constraints: z.array(z.string()),
  criteria: z.array(z.string()),
  assumptions: z.array(z.string()),
  /** What the task would want and Tiller cannot reach, such as the web. */
  outOfReach: z.array(z.string()),
  result: z.enum(["document", "code"]),
  usesRepository: z.boolean(),
  /** The repository that the request names, or "". */
  repository: z.string(),
  sandbox: z.enum(["any", "embedded", "native"]),
  actions: z.array(z.string()),
  route: z.array(z.object({ stage: StageName, goal: z.string(), steps: z.number() })),
});
export type Brief = z.infer<typeof Brief>;

export function briefProblems(brief: Brief): string[] {
  const order = brief.route.map((leg) => stageNames.indexOf(leg.stage));
  const inOrder = order.every((place, i) => place > (order[i - 1] ?? -1));
  return [
    brief.goal.trim() === "" && "The brief has no goal.",
    brief.criteria.length === 0 && "The brief has no acceptance criteria.",
    brief.route.length === 0 && "The route has no stages.",
    !inOrder && `The route must use each stage at most once, in this order: ${stageNames.join(", ")}.`,
  ].filter((problem) => problem !== false);
}

/** Something that people said, which binds every later call. */
export const Constraint = z.object({
  source: z.enum(["answer", "assumption", "rejection", "sendBack", "change"]),
  /** The question that this answers, or "". */
  about: z.string(),
  text: z.string(),
  by: z.string(),
});
export type Constraint = z.infer<typeof Constraint>;
