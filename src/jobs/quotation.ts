const maxQuotationLength = 2000;
const contextLength = 200;

/** Marks that a model retypes in their plain form, and that change no meaning. */
const alike = ["'‘’", '"“”', "-‐‑–—−"];

export interface Match {
  /** From 1. */
  line: number;
  /** The quotation with the words around it. */
  passage: string;
}

function patternOf(character: string): string {
  const group = alike.find((characters) => characters.includes(character));
  return group ? `[${group}]` : character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
}

/**
 * White space is ignored, so a quotation may span lines. A number has to be there whole: "$1" is not
 * in "$12", "$1.50" or "$1,000", and "12" is not in "1 2".
 */
function expressionFor(quote: string): RegExp {
  const pieces = quote.match(/\d+(?:[.,]\d+)*|\S/gu) ?? [];
  const patterns = pieces.map((piece) =>
    /^\d/.test(piece) ? `(?<!\\d[.,]?)${piece.replaceAll(".", "\\.")}(?![.,]?\\d)` : patternOf(piece),
  );
  return new RegExp(patterns.join("\\s*"), "gu");
}

/** The place of a quotation in a text. Of several, it is the one nearest to the line `near`. */
export function findQuotation(text: string, quote: string, near = 1): Match | null {
  if (quote.trim() === "" || quote.length > maxQuotationLength) return null;
  // In a Markdown file, a model may escape a mark that the source has plain.
  const unescaped = quote.replaceAll(/\\([^\p{L}\p{N}\s])/gu, "$1");
  return nearest(text, quote, near) ?? (unescaped === quote ? null : nearest(text, unescaped, near));
}

function nearest(text: string, quote: string, near: number): Match | null {
  let best = null as Match | null;
  let line = 1;
  let counted = 0;
  for (const { index, 0: found } of text.matchAll(expressionFor(quote))) {
    line += text.slice(counted, index).split("\n").length - 1;
    counted = index;
    if (best && Math.abs(line - near) > Math.abs(best.line - near)) break;
    if (best?.line === line) continue;
    const passage = text.slice(Math.max(0, index - contextLength), index + found.length + contextLength);
    best = { line, passage: passage.replaceAll(/\s+/g, " ").trim().toWellFormed() };
    if (line >= near) break;
  }
  return best;
}
