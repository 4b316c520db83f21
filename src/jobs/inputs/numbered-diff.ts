import { misquotedIn } from "../../core/step/review.js";

/** Puts its number after the change, and a tab, before each line that has one. Judges are asked for locations. */
export function numberedDiff(diff: string): string {
  let next: number | null = null;
  return diff
    .split("\n")
    .map((line) => {
      if (line.startsWith("diff --git ")) next = null;
      const start = /^@@ -[\d,]+ \+(\d+)/.exec(line)?.[1];
      if (start !== undefined) next = Number(start);
      return next !== null && /^[ +]/.test(line) ? `${next++}\t${line}` : line;
    })
    .join("\n");
}

/** A judge that copies a line's number or sign along with it has still quoted the file. */
export function withQuotesChecked<Judged extends { criteria: { number: number; quote: string }[] }>(
  judged: Judged,
  texts: string[],
): Judged & { misquoted: number[] } {
  const criteria = judged.criteria.map((row) => {
    const bare = row.quote.replaceAll(/^(?:\d+(?:\t\+?| +\+)|\+)/gm, "");
    const isBetter = bare.trim() !== "" && misquotedIn([row], texts).length > 0;
    return isBetter ? { ...row, quote: bare } : row;
  });
  return { ...judged, criteria, misquoted: misquotedIn(criteria, texts) };
}
