import { setImmediate as yieldToEventLoop } from "node:timers/promises";

/** On Node 20 each segment costs as much as the whole string, so long text is segmented in pieces. */
const pieceLength = 1000;

/** One word in anyone's count, and far quicker to find than by segmenting. */
const plainWord = /(?<=^|[ \n])[A-Za-z0-9]+[.,;:!?]?(?:[ \n]+(?=[A-Za-z0-9])|$)/g;

const segmenters: { word?: Intl.Segmenter; grapheme?: Intl.Segmenter } = {};

/** Words and characters are what a reader would count, in any script. */
export async function measure(text: string, unit: "words" | "characters" | "lines"): Promise<number> {
  if (unit === "lines") return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
  if (unit === "characters") return countSegments(text, "grapheme");
  let plainWords = 0;
  const rest = text.replaceAll(plainWord, () => (plainWords++, ""));
  return plainWords + (rest === "" ? 0 : await countSegments(rest, "word"));
}

async function countSegments(text: string, granularity: "word" | "grapheme"): Promise<number> {
  const segmenter = (segmenters[granularity] ??= new Intl.Segmenter("en", { granularity }));
  let count = 0;
  for (let start = 0; start < text.length; ) {
    const segments = [...segmenter.segment(text.slice(start, start + pieceLength))];
    // The cut may have split the last segments ("don|'t" makes two), so they open the next piece.
    const next =
      start + pieceLength < text.length && segments.length > 2 ? segments.splice(-2)[0] : undefined;
    count +=
      granularity === "word" ? segments.filter((segment) => segment.isWordLike).length : segments.length;
    start += next?.index ?? pieceLength;
    if (start < text.length) await yieldToEventLoop();
  }
  return count;
}
