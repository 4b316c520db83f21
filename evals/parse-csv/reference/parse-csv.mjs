export function parseCsv(text, { separator = "," } = {}) {
  const rows = [];
  let row = null;
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (!row) rows.push((row = [""]));
    if (quoted && char === '"' && text[i + 1] === '"') row[row.length - 1] += text[i++];
    else if (char === '"' && (quoted || row.at(-1) === "")) quoted = !quoted;
    else if (quoted) row[row.length - 1] += char;
    else if (char === separator) row.push("");
    else if (char === "\n") row = null;
    else if (char !== "\r" || text[i + 1] !== "\n") row[row.length - 1] += char;
  }
  if (quoted) throw new SyntaxError("A quote is never closed");
  return rows;
}
