/** Code in a fence longer than any run of backticks inside it, so that no character has to change. */
export function codeBlock(code: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(code) + 1));
  return `${fence}${language.replace(/[^\w+#.-]/g, "")}\n${code}\n${fence}`;
}

export function codeSpan(code: string): string {
  const run = longestBacktickRun(code);
  const ticks = "`".repeat(run + 1);
  return run === 0 ? `${ticks}${code}${ticks}` : `${ticks} ${code} ${ticks}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

const lineBreak = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/g;

/** Marks every line, whichever character began it, so nothing in the text can step outside the quote. */
export function quote(text: string): string {
  return `> ${text.replace(lineBreak, "$&> ")}`;
}

export function oneLine(text: string): string {
  return text.replace(lineBreak, " ").trim();
}

export function link(url: string, label: string): string {
  if (!url) return label;
  if (!label || label === url) return url;
  // Slack links addresses as they are typed. What the person wrote is the label.
  return url.replace(/^(https?:\/\/|mailto:|tel:)/, "") === label ? label : `[${label}](${url})`;
}

export function table(rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.trim().replaceAll("|", "\\|").replace(lineBreak, "<br>")).join(" | ")} |`;
  const [head, ...body] = rows;
  if (!head) return "";
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const header = Array.from({ length: width }, (_, column) => head[column] ?? "");
  return [header, header.map(() => "---"), ...body].map(line).join("\n");
}

/** Joins the parts that have something in them. */
export function joined(parts: string[], separator: string): string {
  return parts.filter((part) => part.trim() !== "").join(separator);
}
