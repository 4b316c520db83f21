import { type Amount, amounts } from "./amounts.js";
import { grouped } from "./grammar.js";

type Share = { part: number; whole: number };

const noData = "no data yet";

const rate = ({ part, whole }: Share, noun: string): string =>
  whole === 0 ? noData : `${Math.round((100 * part) / whole)}% (${part} of ${grouped(whole, noun)})`;

/** What `/tiller stats` shows. */
export const figures = {
  labels: {
    success: "Task success",
    ended: "Tasks ended",
    firstPass: "First-pass rate",
    meanRounds: "Mean rounds",
    stuck: "Stuck rate",
    passByRole: "Pass rate by role",
    reused: "Steps reused",
    defects: "Serious defects caught",
    cost: "Cost",
    costByRole: "Cost by role",
    costByStage: "Cost by stage",
    time: "Time",
  },
  noData,
  ofTasks: (share: Share): string => rate(share, "task"),
  ofSteps: (share: Share): string => rate(share, "step"),
  ended: (tasks: Record<"accepted" | "answered" | "cancelled" | "failed", number>): string =>
    `${tasks.accepted} accepted, ${tasks.answered} answered quickly, ${tasks.cancelled} cancelled, ${tasks.failed} failed`,
  meanRounds: ({ rounds, steps }: { rounds: number; steps: number }): string =>
    steps === 0 ? noData : `${(rounds / steps).toFixed(1)} (${grouped(steps, "step")})`,
  passByRole: (roles: [role: string, share: Share][]): string =>
    roles.map(([role, share]) => `${role} ${rate(share, "round")}`).join(", ") || noData,
  defects: ({ review, tests }: { review: number; tests: number }): string =>
    `${review} by review, ${tests} by tests`,
  costs: (costs: [name: string, cost: Amount][]): string =>
    costs.map(([name, cost]) => `${name} ${amounts.exact(cost)}`).join(", ") || noData,
  time: ({ workingMs, waitingMs }: { workingMs: number; waitingMs: number }): string =>
    `${amounts.duration(workingMs)} working, ${amounts.duration(waitingMs)} waiting for people`,
};
