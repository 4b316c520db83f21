import { z } from "zod";
import { sentence, Text } from "../../text/sentence.js";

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

/** A review changes nothing. A repair of CI is a change that has to turn a failing check green. */
export const Purpose = z.enum(["change", "review", "fixCi"]);

/** What documents are rendered to: Markdown to Word, CSV to Excel, and a chart to a picture. */
export const Format = z.enum(["docx", "xlsx", "png"]);
export type Format = z.infer<typeof Format>;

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
  formats: z.array(Format).default([]).meta({ default: undefined }),
  usesRepository: z.boolean(),
  /** The repository that the request names, or "". */
  repository: z.string(),
  /** The branch, commit or pull request that the request names, or "". */
  startFrom: z.string().default("").meta({ default: undefined }),
  purpose: Purpose.default("change").meta({ default: undefined }),
  /** Repositories that the request would also have changed. */
  otherRepositories: z.array(z.string()).default([]).meta({ default: undefined }),
  /** For work that recurs: five cron fields, and then a time zone if people named one. Otherwise "". */
  schedule: z.string().default("").meta({ default: undefined }),
  sandbox: z.enum(["any", "embedded", "native"]),
  actions: z.array(z.string()),
  route: z.array(z.object({ stage: StageName, goal: z.string(), steps: z.number() })),
});
export type Brief = z.infer<typeof Brief>;

export function briefProblems(brief: Brief): Text[] {
  const order = brief.route.map((leg) => stageNames.indexOf(leg.stage));
  const inOrder = order.every((place, i) => place > (order[i - 1] ?? -1));
  return [
    brief.goal.trim() === "" && sentence("rules.noGoal"),
    brief.purpose === "review" && brief.startFrom.trim() === "" && sentence("github.nameThePullRequest"),
    brief.criteria.length === 0 && sentence("rules.noCriteria"),
    brief.route.length === 0 && sentence("rules.noStages"),
    !inOrder && sentence("rules.routeOrder", { stages: [...stageNames] }),
  ].filter((problem) => problem !== false);
}
