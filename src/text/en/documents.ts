import { code, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Listed {
  count: number;
  first: string[];
}

const list = ({ count, first }: Listed): string =>
  `${first.join("; ")}${count > first.length ? `; and ${count - first.length} more` : ""}`;

const formatNames: Record<string, string> = { docx: "Word", xlsx: "Excel", png: "charts as pictures" };

/** Why a file does not become Word, Excel or a picture. The worker is told, and a card shows it as a caught issue. */
export const rendering = {
  formats: ({ formats }: { formats: string[] }): string =>
    `Delivered as: ${formats.map((format) => formatNames[format] ?? format).join(", ")}`,
  inFile: ({ path, problem }: { path: string; problem: string }): string => `In ${path}: ${problem}`,
  failed: ({ said }: { said: string }): string =>
    `It could not be rendered (${said}). Correct or simplify it.`,
  tooCostly: ({ seconds }: { seconds: number }): string =>
    `Rendering it took over ${seconds} seconds, or too much memory. Make it or its data smaller.`,
  writeTheSource: ({ path }: { path: string }): string =>
    `${path} cannot be written directly. Write Markdown (.md) or CSV (.csv), which Tiller renders to the brief's formats.`,
  notInWorkspace: ({ path }: { path: string }): string =>
    `It shows ${path}, which is no file of the workspace. Write that file, or link to it: rendering fetches nothing.`,
  notEmbeddable: ({ path }: { path: string }): string =>
    `${path} cannot be shown in a document. Show a .csv table, a .vl.json chart, or a PNG, JPEG or GIF picture.`,
  embeddedInCell: "A table's cell cannot show a chart, a picture or another table. Put it below the table.",
  documentTooLong:
    "The document, or a table that it shows, is over 500 KB. Split it, or deliver the table as a file.",
  tooManyEmbedded: ({ maxEmbedded }: { maxEmbedded: number }): string =>
    `It shows over ${maxEmbedded} tables, charts and pictures. Split it.`,
  tableTooLarge: ({ rows, columns }: { rows: number; columns: number }): string =>
    `A table in a document holds at most ${rows} rows and ${columns} columns. Show a summary, and deliver the table as a file.`,
  beyondExcel: "It has more rows or columns, or a longer cell, than Excel can hold. Split it.",
  chartNeedsData:
    'A chart is drawn from a data file. Give it "data": {"url": "name.csv"}, and no values of its own.',
  chartImage: "A chart cannot hold a picture or a link. Remove it.",
  chartTooLarge: ({ maxSide }: { maxSide: number }): string =>
    `The chart is over ${maxSide} pixels wide or high. Make it smaller, or show fewer groups.`,
  unknownField: ({ field, columns }: { field: string; columns: string[] }): string =>
    `The chart's data has no column "${field}". Its columns are: ${columns.join(", ")}.`,
  unreadValues:
    "A field of the chart has no values of its type. A quantitative one needs plain numbers, and a temporal one ISO dates.",
  nothingDrawn: "The chart shows no data. Check its data file, its filters and its fields' types.",
  missingGlyphs: ({ characters }: { characters: string[] }): string =>
    `The chart's font cannot draw ${characters.join(" ")}. It has Latin, Cyrillic, Chinese and Japanese: write the labels with those.`,
};

/** What running a document's script again showed. */
export const recomputing = {
  heading: "Figures, recomputed by Tiller",
  headingWithout: "Figures",
  ran: ({ path }: { path: string }): Span[] => rich`✓ ${code(path)} was run again on the original files`,
  recomputed: (figures: Listed): string =>
    `✓ ${counted(figures.count, "figure")} of the text ${figures.count === 1 ? "agrees" : "agree"} with that run: ${list(figures)}`,
  tables: (tables: Listed): string =>
    `✓ That run wrote these tables, and so the charts drawn from them: ${list(tables)}`,
  typed: (figures: Listed): string => `○ Not recomputed: ${list(figures)}`,
  ignoresData: ({ path }: { path: string }): string =>
    `${path} fails, or writes the same figures, when half of the attached data is left out, so nothing shows that it computes them from that data.`,
  scriptFailed: ({ said }: { said: string }): string =>
    `It fails when Tiller runs it from the workspace's root, with the attachments and none of your other files: ${said}`,
  wroteNothing:
    "It wrote no file. Have it write its figures to a .figures.json file and its tables to CSV files, of at most 5 MB each.",
  notKept: ({ path }: { path: string }): string =>
    `It writes ${path}, which is not among your files. Run it again.`,
  fileDiffers: ({
    path,
    line,
    kept,
    fresh,
  }: {
    path: string;
    line: number;
    kept: string;
    fresh: string;
  }): string =>
    `Line ${line} of ${path} is "${kept}", but running the script gives "${fresh}". Change only the script, keep the clock and chance out of it, and run it again.`,
  wrongFigure: ({ shown, name, value }: { shown: string; name: string; value: string }): string =>
    `It shows ${shown} for ${name}, but the script gives ${value}. Show that value, with its sign, and with any % or scale inside the brackets.`,
  unknownFigure: ({ name }: { name: string }): string =>
    `No script gives a figure named ${name}. Have a .figures.mjs script write it to its .figures.json file.`,
  brokenMark: ({ text }: { text: string }): string =>
    `"${text}" is not read as a figure. Write [shown](=name), with no space in the name.`,
  unmarked: (figures: Listed): string =>
    `These figures come from no script and no source: ${list(figures)}. Compute each in a .figures.mjs script and write it as [shown](=name), or as [shown](=) if it is not computed from the data.`,
  typedTable: (figures: Listed): string =>
    `No script writes this table, and these figures are in no source: ${list(figures)}. Have a .figures.mjs script write it.`,
};
