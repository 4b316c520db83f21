import { setImmediate as yieldToEventLoop } from "node:timers/promises";

/** On Node 20 each segment costs as much as the whole string, so long text is segmented in pieces. */
const pieceLength = 1000;

/** Words and characters are what a reader would count, in any script. */
export async function measure(text: string, unit: "words" | "characters" | "lines"): Promise<number> {
  if (unit === "lines") return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
  const segmenter = new Intl.Segmenter("en", { granularity: unit === "words" ? "word" : "grapheme" });
  let count = 0;
  for (let start = 0; start < text.length; ) {
    const segments = [...segmenter.segment(text.slice(start, start + pieceLength))];
    // The cut may have split the last segments ("don|'t" makes two), so they open the next piece.
    const next =
      start + pieceLength < text.length && segments.length > 2 ? segments.splice(-2)[0] : undefined;
    count += unit === "words" ? segments.filter((segment) => segment.isWordLike).length : segments.length;
    start += next?.index ?? pieceLength;
    await yieldToEventLoop();
  }
  return count;
}
