import { counted, durationText, spendText } from "../reports/amounts.js";
import type { Arm } from "./arms.js";
import type { ArmSummary, Report, RunLine } from "./report.js";
import { table } from "../reports/terminal.js";

export function reportText({ arms, runs, models, spent, cap, folder }: Report): string {
  const header = ["Arm", "Usable", "95% interval", "Rounds", "Tokens", "Cost", "Time", "Not run"];
  const capText = `${spendText({ ...cap, unpricedTokens: 0 })} and ${counted(cap.unpricedTokens, "unpriced token")}`;
  return [
    table([header, ...arms.map(armRow)]),
    "Rounds, tokens, cost and time are means of the finished runs.",
    table(usableByTask(runs, arms)),
    table([["Role", "Tier", "Model"], ...models.map(({ role, tier, model }) => [role, tier, model])]),
    `Spent ${spendText(spent)}, under a cap of ${capText}. The runs are kept in ${folder}.`,
  ].join("\n\n");
}

function armRow({ arm, finished, usable, notRun, usableRate, mean }: ArmSummary): string[] {
  if (!usableRate || !mean) return [arm, ...Array<string>(6).fill("-"), String(notRun)];
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return [
    arm,
    `${percent(usableRate.value)} (${usable} of ${finished})`,
    `${percent(usableRate.low)} to ${percent(usableRate.high)}`,
    mean.rounds.toFixed(1),
    Math.round(mean.tokens).toLocaleString("en-US"),
    spendText(mean.cost),
    durationText(mean.workedMs),
    String(notRun),
  ];
}

function usableByTask(runs: RunLine[], arms: ArmSummary[]): string[][] {
  const cell = (task: string, arm: Arm): string => {
    const finished = runs.filter((run) => run.task === task && run.arm === arm && run.status !== "notRun");
    const usable = finished.filter(({ status }) => status === "usable");
    return finished.length === 0 ? "-" : `${usable.length} of ${finished.length}`;
  };
  const tasks = [...new Set(runs.map(({ task }) => task))];
  return [
    ["Usable by task", ...arms.map(({ arm }) => arm)],
    ...tasks.map((task) => [task, ...arms.map(({ arm }) => cell(task, arm))]),
  ];
}
