export interface Row {
  key: string;
  figure: number;
  target: number;
  madeFrom: string;
}

export const whole = (value: number): string => Math.round(value).toLocaleString("en-US");

/** The figures as Markdown, which docs/benchmarks.md takes as it is. */
export function table(rows: Row[]): string {
  const cells = rows.map(({ key, figure, target, madeFrom }) => [
    key,
    Number.isInteger(figure) ? whole(figure) : figure.toFixed(2),
    `≤ ${target}`,
    figure <= target ? "yes" : "**no**",
    madeFrom,
  ]);
  const head = ["Key", "Figure", "Target", "Holds", "Made from"];
  return [head, head.map(() => "---"), ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
