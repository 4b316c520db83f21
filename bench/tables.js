// The figures as Markdown, which docs/benchmarks.md takes as it is.
import { sum } from "./measure.js";
import { targets } from "./targets.js";

const number = (value, digits = 0) =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const ms = (value, digits = 2) => `${number(value, digits)} ms`;

function table(title, head, rows) {
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  const lines = [head, widths.map((width) => "-".repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`,
  );
  return `### ${title}\n\n${lines.join("\n")}\n`;
}

const madeFrom = {
  commitVsLangGraph: (f) =>
    `${ms(f.transitionMs)} over ${ms(f.langGraphStepMs)}; a step takes ${number(f.transitionsPerStep, 1)} transitions`,
  wallVsIdeal: (f) => `${ms(f.wallMs, 0)} over ${ms(f.idealMs, 0)}`,
  timeGrowth: ({ msPerStep: { eight, one } }) => `${ms(eight, 1)} a step over ${ms(one, 1)}`,
  bytesGrowth: ({ bytesPerStep: { eight, one } }) => `${number(eight)} bytes a step over ${number(one)}`,
  contextTokensAdded: ({ planningTokens: { stage8, stage2 } }) =>
    `${number(stage8)} tokens less ${number(stage2)}`,
  loopTokensVsFullHistory: (f) =>
    `${number(f.loopTokens.tiller)} tokens over ${number(f.loopTokens.fullHistory)}; ${number(f.loopDollarsVsFullHistory, 2)} in dollars; ${number(f.loopTokensVsUncachedHistory, 2)} if the history is not cached`,
  ackVsBareBolt: ({ ackMs, bareAckMs }) =>
    `${ms(ackMs.p99)} over ${ms(bareAckMs.p99)}; medians ${ms(ackMs.median)} and ${ms(bareAckMs.median)}`,
  idleHeapMb: (f) => `${number(f.heapMb.after, 2)} MB less ${number(f.heapMb.before, 2)} MB`,
};

const figureOf = (figures, key) => number(figures[key], key === "contextTokensAdded" ? 0 : 2);

export function targetsTable(figures) {
  const rows = Object.entries(targets).map(([key, target]) => [
    `\`${key}\``,
    figureOf(figures, key),
    `≤ ${target}`,
    figures[key] <= target ? "yes" : "**no**",
    madeFrom[key](figures),
  ]);
  return table("On the embedded store", ["Key", "Figure", "Target", "Holds", "Made from"], rows);
}

export function redisTable(figures) {
  const keys = Object.keys(targets).filter((key) => key in figures);
  const rows = keys.map((key) => [`\`${key}\``, figureOf(figures, key), madeFrom[key](figures)]);
  return table("On Redis", ["Key", "Figure", "Made from"], rows);
}

export function throughputTable(rates) {
  const rows = Object.entries(rates).map(([setup, rate]) => [setup, number(rate, 1)]);
  return table("Throughput", ["Setup", "Steps a second"], rows);
}

export function exampleTables(examples) {
  const columns = ["calls", "input", "cached", "output"];
  const tables = Object.entries(examples).map(([name, roles]) =>
    table(
      `Tokens for ${name}`,
      ["Role", "Calls", "Input", "Of which cached", "Output"],
      [
        ...roles.map((role) => [role.role, ...columns.map((column) => number(role[column]))]),
        ["**All**", ...columns.map((column) => number(sum(roles.map((role) => role[column]))))],
      ],
    ),
  );
  return tables.join("\n");
}
