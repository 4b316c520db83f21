interface Bounds {
  min: number;
  max: number | null;
}
interface Said {
  /** The parser's own message. */
  said: string;
}

export function range({ min, max }: Bounds): string {
  if (max === null) return `at least ${min}`;
  if (min === max) return `exactly ${min}`;
  return min <= 0 ? `at most ${max}` : `${min} to ${max}`;
}

const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");

/** Why a file failed a check. The worker is told, and a card shows it among the issues that were caught. */
export const checks = {
  absent: "The file does not exist. Write it at exactly this path.",
  empty: "The file is empty. Write its content.",
  tooLarge:
    "The file is too large for this check, which takes up to 5 MB. Split it, or check it with a command.",
  notText: "The file is not text. Write it as UTF-8.",
  length: ({ count, unit, ...bounds }: Bounds & { count: number; unit: string }): string =>
    `It has ${count} ${unit} and must have ${range(bounds)}.`,
  nothingToCount: "The check names no text to count. The plan must give one.",
  occurrences: ({ text, count, ...bounds }: Bounds & { text: string; count: number }): string =>
    `The exact text "${text}" occurs ${count} times and must occur ${range(bounds)} times.`,
  missingColumns: ({ missing }: { missing: string[] }): string =>
    `Add these columns to the header row: ${missing.join(", ")}.`,
  missingFields: ({ missing }: { missing: string[] }): string => `Add these fields: ${missing.join(", ")}.`,
  noFrontMatter: "It has no front matter. Start the file with its fields as YAML between two lines of ---.",
  invalid: ({ format, said }: Said & { format: string }): string => `It is not valid ${format}. ${said}`,
  repeatedKey: ({ key }: { key: string }): string =>
    `It is not valid YAML. The key "${key}" appears twice in one map.`,
  invalidRow: ({ row, said }: Said & { row: number }): string => `It is not valid CSV. Row ${row}: ${said}.`,
  unevenRow: ({ row, values, columns }: { row: number; values: number; columns: number }): string =>
    `Row ${row} has ${values} values but the header has ${columns}. Give every row the same columns, and quote values that hold the delimiter.`,
  noParser: ({ extensions }: { extensions: string[] }): string =>
    `A syntax check reads only ${extensions.join(", ")} files. Check this one with a command that compiles it.`,
  openFence: ({ opening, fence }: { opening: string; fence: string }): string =>
    `The code block that starts with "${opening}" is never closed. End it with ${fence}.`,
  allFenced: "The whole document is inside one code block. Remove the fence around it.",
  missingSections: ({ missing, present }: { missing: string[]; present: string[] }): string =>
    `Add a Markdown heading for each of: ${quoted(missing)}. Its headings are: ${quoted(present) || "none"}.`,
};
