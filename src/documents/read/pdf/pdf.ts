import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { getDocumentProxy } from "unpdf";
import { sentence } from "../../../text/sentence.js";
import { type Contents, Refused } from "../contents.js";
import { Gaps } from "../gaps.js";
import { type Annotation, annotationText } from "./annotations.js";
import { drawingOf } from "./drawing.js";
import { pageText } from "./layout.js";
import type { Item, Rule } from "./lines.js";

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

interface TextItem {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
  fontName: string;
}

/** `npm run build` copies them there. The path holds from src/ as well as from dist/. */
const characterMaps = new URL("../../../../dist/documents/read/cmaps/", import.meta.url);
// Without them PDF.js drops Chinese, Japanese and Korean text and reports nothing.
if (!existsSync(characterMaps)) throw new Error("The character maps are missing. Run `npm run build`.");

// Node 20 lacks this. Without it PDF.js stops listing a page's pictures and borders at the first font.
(ArrayBuffer.prototype as { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length: number,
): ArrayBuffer {
  return this.slice(0, length);
};

class BinaryDataFactory {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl") throw new Error("Only text is read.");
    return new Uint8Array(await readFile(new URL(basename(filename), characterMaps)));
  }
}

export async function readPdf(bytes: Buffer): Promise<Contents> {
  const options = { verbosity: 0, BinaryDataFactory, cMapPacked: true, maxImageSize: 0 };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options).catch((error: Error) => {
    throw error.name === "PasswordException" ? new Refused(sentence("files.locked")) : error;
  });
  const gaps = new Gaps();
  const pages: string[] = [];
  let hasText = false;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const text = await readPage(page, gaps);
    hasText ||= /[\p{L}\p{N}]/u.test(text?.replaceAll(/\[[^\]]* not read\]|^\(blank\)$/g, "") ?? "");
    pages.push(`[Page ${number}]\n${text ?? gaps.mark("pages")}`);
    page.cleanup();
  }
  if (!hasText) throw new Refused(sentence("files.noText"));
  return { text: pages.join("\n\n"), tables: [], notices: gaps.notices() };
}

/** An item, with the number of quarter turns by which its text is rotated. */
type Turned = Item & { turns: number };

/** Null for a page that shows something, but no text. */
async function readPage(page: Page, gaps: Gaps): Promise<string | null> {
  const items = await textItems(page, gaps);
  const notes = ((await page.getAnnotations()) as Annotation[])
    .map((annotation) => ({ text: annotationText(annotation), rect: annotation.rect }))
    .filter(({ text }) => text !== "");
  const { pictures, rules, isBlank, hasLostText } = drawingOf(
    await page.getOperatorList({ annotationMode: 0 }),
  );
  if (items.length + notes.length === 0) return isBlank && !hasLostText ? "(blank)" : null;

  const byTurns = [0, 1, 2, 3]
    .map((turns) => items.filter((item) => item.turns === turns))
    .sort((a, b) => b.length - a.length);
  const [main = [], ...others] = byTurns;
  const turns = main[0]?.turns ?? 0;
  const size = 10;
  const fields = notes.map(({ text, rect: [left = 0, bottom = 0, right = 0, top = 0] }): Item => {
    const [a, b] = [turned(left, top, turns), turned(right, bottom, turns)];
    const y = Math.min(a.y, b.y) + Math.min(Math.abs(a.y - b.y) / 2 + size / 3, 1.2 * size);
    return { text, x: Math.min(a.x, b.x), y, width: Math.abs(a.x - b.x), size, isMark: true };
  });
  const marks = pictures.map(
    ([x, y]): Item => ({
      text: gaps.mark("pictures"),
      ...turned(x, y, turns),
      width: size,
      size: 1,
      isMark: true,
    }),
  );
  const upright = rules.flatMap(([from, to]): Rule[] => {
    const [a, b] = [turned(...from, turns), turned(...to, turns)];
    const isUpright = Math.abs(a.x - b.x) < 0.5 && Math.abs(a.y - b.y) > 3;
    return isUpright ? [{ x: a.x, top: Math.min(a.y, b.y), bottom: Math.max(a.y, b.y) }] : [];
  });
  return [
    hasLostText ? gaps.mark("passages") : "",
    pageText(main, [...fields, ...marks], upright),
    ...others.map((other) => pageText(other, [], [])),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A point of the page, as seen by someone who has turned it to read. */
function turned(x: number, y: number, turns: number): { x: number; y: number } {
  return turns === 0 ? { x, y: -y } : turned(y, -x, turns - 1);
}

async function textItems(page: Page, gaps: Gaps): Promise<Turned[]> {
  const content = (await page.getTextContent()) as { items: TextItem[] };
  const items = content.items.filter(({ str }) => str.trim() !== "");
  const garbled = garbledFonts(items);
  return items.flatMap((item, at) => {
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = item.transform;
    const isVertical = item.dir === "ttb";
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (isVertical ? 3 : 4)) % 4;
    const isGarbled = garbled.has(item.fontName);
    if (isGarbled && garbled.has(items[at - 1]?.fontName ?? "")) return [];
    // A private character among readable ones is a bullet or a dingbat.
    const text = isGarbled
      ? gaps.mark("passages")
      : item.str.replaceAll(/\p{Cc}/gu, " ").replaceAll(/\p{Co}/gu, "•");
    const width = Math.abs(isVertical ? item.height : item.width);
    return { text, ...turned(x, y, turns), width, size: Math.hypot(c, d) || 1, turns };
  });
}

/** A font that does not say which characters it draws gives control codes and private characters. */
function garbledFonts(items: TextItem[]): Set<string> {
  const byFont = new Map<string, string>();
  for (const { str, fontName } of items) byFont.set(fontName, (byFont.get(fontName) ?? "") + str);
  const isGarbled = (text: string): boolean => {
    const odd = text.match(/[\p{Cc}\p{Co}\ufffd]/gu) ?? [];
    return odd.length > text.length / 8 && new Set(odd).size > 4;
  };
  return new Set([...byFont].flatMap(([font, text]) => (isGarbled(text) ? [font] : [])));
}
