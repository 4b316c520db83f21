/** Rows as lines of `| a | b |`. An empty cell keeps its place, so that each figure stays in its column. */
export function gridText(rows: string[][]): string {
  const cell = (text: string): string =>
    text
      .trim()
      .replaceAll("|", "\\|")
      .replaceAll(/\s*\n\s*/g, "<br>");
  return rows.map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}
