/** How one cell reads under each of two conventions: null where it cannot be read that way. */
export type Readings = [first: string | null, second: string | null];

const currency =
  /^(?:US\$|HK\$|NT\$|R\$|[$€£¥₩₽₹]|USD|EUR|GBP|CNY|RMB|JPY|CHF) ?| ?(?:[$€£¥₩₽₹元円원]|USD|EUR|GBP|CNY|RMB|JPY|CHF)$/;
const withPoint =
  /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.))(?:\.(\d+))?(e[+-]?\d+)?$/i;
const withComma = /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?(e[+-]?\d+)?$/i;

/**
 * A number with a decimal point, then with a decimal comma, and its currency or percent sign.
 * Digits with a leading zero are a code, and no number.
 */
export function readNumber(cell: string): { readings: Readings; unit: string } {
  if (/^-?(0|[1-9]\d*)$/.test(cell)) return { readings: [cell, cell], unit: "" };
  let [unit, sign] = ["", ""];
  const takeUnit = (found: string): string => {
    unit = found.trim();
    return "";
  };
  const takeSign = (_: string, ...digits: (string | undefined)[]): string => {
    sign = "-";
    return digits[0] ?? digits[1] ?? digits[2] ?? "";
  };
  const digits = cell
    .normalize("NFKC")
    .replace(currency, takeUnit)
    .replace(/^\((.+)\)$|^[-−–] ?(.+)$|^(.+)-$/, takeSign)
    .replace(currency, takeUnit)
    .replace(/ ?%$/, takeUnit);
  const read = (pattern: RegExp): string | null => {
    const [matched, whole = "", fraction, exponent = ""] = pattern.exec(digits) ?? [];
    if (!matched) return null;
    const plain = `${sign}${whole.replaceAll(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
    return unit === "%" ? numberText(Number(plain) / 100) : plain;
  };
  return { readings: [read(withPoint), read(withComma)], unit };
}

/** To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3. */
export function numberText(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

const months = "january february march april may june july august september october november december".split(
  " ",
);
const clock = /[T ,]+(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d))? ?([AP]M)?$/i;
const pad = (value: number | string): string => String(value).padStart(2, "0");

/** A date in ISO form, read with the day first, then with the month first. */
export function readDate(cell: string): Readings {
  const [clockText = "", half, hours = "", minutes, seconds = "00", meridiem] = clock.exec(cell) ?? [];
  const halfDay = (meridiem ?? half)?.toUpperCase();
  const hour = halfDay
    ? (Number(hours) % 12) + (halfDay === "PM" || halfDay === "下午" ? 12 : 0)
    : Number(hours);
  const time = clockText && `${pad(hour)}:${minutes}:${seconds}`;
  const date = cell.slice(0, cell.length - clockText.length);
  const iso = (year = "", month: string | number = "", day = ""): string | null => {
    // Excel's rule for two digits: up to 29 is this century.
    const fullYear = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 30 ? 2000 : 1900);
    const exists =
      new Date(Date.UTC(fullYear, Number(month) - 1, Number(day))).getUTCMonth() === Number(month) - 1;
    if (!exists || fullYear < 1800 || fullYear > 2200) return null;
    return `${fullYear}-${pad(month)}-${pad(day)}${time && time !== "00:00:00" ? ` ${time}` : ""}`;
  };
  const only = (reading: string | null): Readings => [reading, reading];
  const monthOf = (name = ""): number =>
    months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

  let parts = /^(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?) ?[日일.]?$/.exec(date);
  if (parts) return only(iso(parts[1], parts[2], parts[3]));
  // No country writes the month first with dots.
  parts = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(date) ?? /^(\d\d)\.(\d\d)\.(\d\d)$/.exec(date);
  if (parts) return only(iso(parts[3], parts[2], parts[1]));
  parts = /^(\d\d?)[-/](\d\d?)[-/](\d{4})$/.exec(date) ?? /^(\d\d?)\/(\d\d?)\/(\d\d)$/.exec(date);
  if (parts) return [iso(parts[3], parts[2], parts[1]), iso(parts[3], parts[1], parts[2])];
  parts = /^(\d\d?)(?:st|nd|rd|th)?[- ]([a-z]{3,9})[.,]?[- ](\d{4}|\d\d)$/i.exec(date);
  if (parts) return only(iso(parts[3], monthOf(parts[2]), parts[1]));
  parts = /^(?:[a-z]+day, )?([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i.exec(date);
  return only(parts && iso(parts[3], monthOf(parts[1]), parts[2]));
}

/** Spreadsheets count days from the end of 1899. */
export function dateOfSerial(cell: string): string {
  if (!/^\d{5}(\.\d+)?$/.test(cell)) return cell;
  const moment = new Date(Date.UTC(1899, 11, 30, 0, 0, Math.round(Number(cell) * 86_400)));
  return moment.toISOString().slice(0, 19).replace("T", " ").replace(" 00:00:00", "");
}
