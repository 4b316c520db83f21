import { counted } from "./grammar.js";

interface Limit {
  limitBytes: number;
}

interface Place {
  table: string;
  column: string;
}

interface Value extends Place {
  row: number;
  value: string;
}

const column = ({ table, column: name }: Place): string => `column "${name}" of "${table}"`;

/** Rounded up, so that a size past a limit never reads the same as the limit. */
const megabytes = (bytes: number): string => `${Math.ceil((bytes / 2 ** 20) * 100) / 100} MB`;

/** Why an attached file could not be read, and what to know about one that was. Each follows the file's name. */
export const files = {
  // Getting it from Slack
  inEmail: "It is inside an email. Upload it to this thread by itself.",
  notLookedUp: ({ failure }: { failure: string }): string =>
    `Tiller could not look it up: ${failure}. Upload a copy to this thread.`,
  deleted: "It was deleted.",
  hiddenByPlan: "Slack's plan hides files this old. Upload it again.",
  denied: "Slack does not let Tiller open it. Upload a copy to this thread.",
  external: "It is kept outside Slack. Upload a copy to this thread.",
  loginAsked:
    "Slack asked for a login instead of giving the file. Check that the app has the files:read scope, and upload the file to this thread.",
  downloadFailed: ({ attempts }: { attempts: number }): string =>
    `The download from Slack failed ${attempts} times. Upload the file again.`,
  downloadRefused: ({ status }: { status: number }): string =>
    `Slack would not give the file (HTTP ${status}). Upload it again.`,
  noAddress: "Slack gave no working address for it. Upload it again.",
  /** `bytes` is null for a download that ran past the size that Slack stated. */
  tooLarge: ({ bytes, limitBytes }: Limit & { bytes: number | null }): string =>
    `It is ${bytes === null ? "larger than Slack said" : megabytes(bytes)}, and the limit is ${megabytes(limitBytes)}. Upload the part that matters.`,

  // Its type and content
  empty: "It is empty.",
  unknownType:
    "Tiller cannot read this type of file. It reads text, code, CSV, JSON, PDF, Word (.docx), Excel (.xlsx, .xls), PowerPoint (.pptx), and PNG, JPEG, GIF and WebP images.",
  saveAsWorkbook: ({ extension }: { extension: string }): string =>
    `Tiller cannot read .${extension} files. Save it as an Excel workbook (.xlsx) and upload that.`,
  saveAsPdf: ({ extension }: { extension: string }): string =>
    `Tiller cannot read .${extension} files. Save it as PDF and upload that.`,
  unsureEncoding:
    'It is not UTF-8, and Tiller cannot tell which encoding it has. Save it as UTF-8 (in Excel, "CSV UTF-8"; in Notepad, Encoding: UTF-8) and upload it again.',
  zeroBytes:
    "It holds zero bytes, so it is damaged, or is UTF-16 that does not say so. Save it as UTF-8 and upload it again.",
  otherImage: "It is not a PNG, JPEG, GIF or WebP image. Save it as one and upload that.",
  imageTooHeavy: ({ bytes, limitBytes }: Limit & { bytes: number }): string =>
    `It is ${megabytes(bytes)}, and models take images of up to ${megabytes(limitBytes)}. Upload a smaller copy.`,
  imageTooWide: ({ width, height, limit }: { width: number; height: number; limit: number }): string =>
    `It is ${width} by ${height} pixels, and models take up to ${limit} a side. Upload a smaller copy.`,
  noText: "It has no text, and may be a scan. Upload it with text (OCR), or its pages as images.",
  locked: "It is locked with a password. Upload a copy without one.",
  damaged: ({ format }: { format: string }): string =>
    `It is damaged, locked, or not really in ${format} format. Save it again and upload that.`,
  tooMuchText: ({ limitBytes }: Limit): string =>
    `It holds more than ${megabytes(limitBytes)} of text. Upload the part that matters.`,
  unpacksTooLarge: ({ bytes, limitBytes }: Limit & { bytes: number }): string =>
    `It unpacks to ${megabytes(bytes)}, and the limit is ${megabytes(limitBytes)}. Upload the part that matters.`,
  tooCostly: ({ seconds, limitBytes }: Limit & { seconds: number }): string =>
    `Reading it takes more than ${seconds} seconds or ${megabytes(limitBytes)} of memory. Upload the part that matters.`,
  readerFailed: ({ format, exit }: { format: string; exit: string }): string =>
    `The ${format} reader did not run (${exit}). Paste the text instead.`,

  // A file that was read
  noticesHeading: "About the files that Tiller read:",
  encoding: ({
    encoding,
    firstLine,
    laterLine,
  }: {
    encoding: string;
    firstLine: string;
    laterLine: string | null;
  }): string =>
    `It was read as ${encoding}. Its first line is "${firstLine}"${laterLine === null ? "" : `, and a later one is "${laterLine}"`}. If that looks wrong, save it as UTF-8 and upload it again.`,
  partsNotRead: (counts: {
    pictures: number;
    charts: number;
    objects: number;
    pages: number;
    passages: number;
  }): string => {
    const parts = [
      counted(counts.pages, "page with no text", "pages with no text"),
      counted(counts.pictures, "picture"),
      counted(counts.charts, "chart"),
      counted(counts.objects, "embedded object"),
      counted(counts.passages, "passage in an undecodable font", "passages in an undecodable font"),
    ];
    return `Not read: ${parts.filter((part) => !part.startsWith("0 ")).join(", ")}. Upload any that matter as images.`;
  },
  formulasUnsaved: ({ table, cells, cell }: { table: string; cells: number; cell: string }): string =>
    `"${table}" has ${counted(cells, "formula")} with no saved value, the first in ${cell}. Open the workbook in Excel, save it, and upload it again.`,
  ambiguousDate: (cell: Value): string =>
    `The dates in ${column(cell)}, such as ${cell.value} in row ${cell.row}, could have the day or the month first, and were left as written. Say which it is.`,
  ambiguousNumber: (cell: Value): string =>
    `The numbers in ${column(cell)}, such as ${cell.value} in row ${cell.row}, could be thousands or decimals, and were left as written. Say which they are.`,
  assumedNumber: (cell: Value & { read: string }): string =>
    `In ${column(cell)}, ${cell.value} in row ${cell.row} was read as ${cell.read}, and the rest likewise. Say so if the comma marks decimals.`,
  assumedDate: (cell: Value & { read: string }): string =>
    `In ${column(cell)}, ${cell.value} in row ${cell.row} was read as the date ${cell.read}, and the rest likewise. Say so if they are not dates.`,
  mixedSpellings: (place: Place): string =>
    `The values in ${column(place)} mix currencies or ways of writing, and were left as written.`,
  unevenTable: ({ row }: { row: number }): string =>
    `Row ${row} has a stray quote or more values than the header, so the file was read as text and not as a table. Correct that row if figures depend on it.`,
  moreNotices: ({ count }: { count: number }): string => `There are ${count} more notes of these kinds.`,
};
