import { z } from "zod";

/** A document can have hundreds of figures, so a report holds their number and only the first. */
const Listed = z.object({ count: z.number(), first: z.array(z.string()) });
const maxListed = 30;

export function listed(items: string[]): z.infer<typeof Listed> {
  const distinct = [...new Set(items)];
  return { count: distinct.length, first: distinct.slice(0, maxListed).map((item) => item.slice(0, 120)) };
}

/** Where the documents' figures come from. One that disagrees with its script is a failed check of its file. */
export const Figures = z.object({
  /** The scripts that ran again. `ignoresData` is one that was never seen to write anything else from other data. */
  scripts: z.array(z.object({ path: z.string(), ignoresData: z.boolean() })),
  /** Figures of the text that agree with those runs, each as it is shown and with its name. */
  recomputed: Listed,
  /** Files that are exactly what those runs wrote. */
  tables: Listed,
  /** Numbers and tables that no run bears out. */
  typed: Listed,
});
export type Figures = z.infer<typeof Figures>;

/** What a script gave for a name. */
export type FigureValue = number | string;

/** Powers of ten, by what follows the digits. The first that fits counts. */
const scales: [RegExp, number][] = [
  [/^(%|per ?cent\b)/i, -2],
  [/^‰/, -3],
  [/^([万萬][亿億]|trillion|tn\b)/i, 12],
  [/^(billion|bn\b|B\b|Mrd\b|Milliarde|milliard)/, 9],
  [/^[亿億억]/, 8],
  [/^千[万萬]/, 7],
  [/^(百[万萬]|[Mm]illion|mn\b|M\b|Mio\b)/, 6],
  [/^[万萬만]/, 4],
  [/^(千(?![克米瓦])|thousand|[kK]\b)/, 3],
];

const decimalComma =
  /^(German|French|Spanish|Italian|Portuguese|Brazilian|Dutch|Russian|Ukrainian|Polish|Czech|Slovak|Hungarian|Romanian|Bulgarian|Greek|Turkish|Swedish|Norwegian|Danish|Finnish|Indonesian|Vietnamese)/i;

/** A number as it is written: its digits, the power of ten after them, and how many decimals it shows. */
export interface Written {
  digits: number;
  power: number;
  decimals: number;
}

/** Null unless the text holds exactly one number. `language` is the brief's, which decides what a comma means. */
export function readFigure(text: string, language: string): Written | null {
  const number = decimalComma.test(language)
    ? /^(\D*?)(\d{1,3}(?:[. ']\d{3})+|\d+)(?:,(\d+))?(\D*)$/
    : /^(\D*?)(\d{1,3}(?:[, ']\d{3})+|\d+)(?:\.(\d+))?(\D*)$/;
  const [matched, before = "", whole = "", fraction = "", after = ""] =
    number.exec(text.normalize("NFKC")) ?? [];
  if (!matched) return null;
  const sign = /[-−–负]/.test(before) ? -1 : 1;
  // After a currency, "m" is a million and no metre.
  const unit = /\p{Sc}/u.test(before) ? after.trim().replace(/^m\b/, "M") : after.trim();
  return {
    digits: sign * Number(`${whole.replaceAll(/\D/g, "")}.${fraction}0`),
    power: scales.find(([pattern]) => pattern.test(unit))?.[1] ?? 0,
    decimals: fraction.length,
  };
}

/** Whether a figure as it is shown is the value, rounded to the digits that it shows. */
export function agrees(shown: string, value: FigureValue, language: string): boolean {
  if (typeof value === "string") return shown.trim() === value.trim();
  const written = readFigure(shown, language);
  if (!written) return false;
  const exact = value / 10 ** written.power;
  // A value that lies halfway may go either way, and binary fractions land a little off it.
  return Math.abs(written.digits - exact) <= 0.5 * 10 ** -written.decimals + Math.abs(exact) * 1e-14;
}
