import Papa from "papaparse";
import { sentence } from "../../../text/sentence.js";
import type { Contents } from "../contents.js";
import type { Format } from "../formats.js";
import { tidy } from "./table.js";

/** Where two fit equally well the earlier wins, since commas also turn up inside figures. */
const separators = ["\t", ";", "|", ","];
const chunkSize = 1 << 20;

/** A delimited text as a table. It gives none if the text is in that form already, or cannot be put in it. */
export function readCsv(saved: string, format: Format): Omit<Contents, "text"> {
  // Excel takes a first line of `sep=;` for the separator, and does not show it.
  const [declaration = "", declared] = /^"?sep=(.)"?\r?\n/i.exec(saved) ?? [];
  const lines = saved.slice(declaration.length).replaceAll(/\r\n?/g, "\n");
  // A table copied from a chat comes between fences. The first becomes an empty line, so rows keep their numbers.
  const isFenced = lines.startsWith("```") && lines.trimEnd().endsWith("\n```");
  const text = isFenced ? lines.trimEnd().slice(lines.indexOf("\n"), -3) : lines;
  const delimiter = declared ?? separatorOf(text);
  let brokenRow: number | null = null;
  const tidied = tidy({
    name: "data",
    groupRows: new Set(),
    pointIsUsual: delimiter !== ";",
    eachRow(visit) {
      let row = 0;
      const chunk = ({ data, errors }: Papa.ParseResult<string[]>): void => {
        // An error past the last row is in a row that the chunk cut short, and which comes again.
        const error = errors.find((each) => (each.row ?? 0) < data.length);
        if (error) brokenRow ??= row + (error.row ?? 0) + 1;
        for (const cells of data) visit(cells, ++row);
      };
      Papa.parse<string[]>(text, { delimiter, newline: "\n", chunkSize, chunk } as Papa.ParseConfig<
        string[]
      >);
    },
  });
  if (!tidied) return { tables: [], notices: [] };
  const row = brokenRow ?? tidied.overflowingRow;
  if (row !== null)
    return { tables: [], notices: format === "CSV" ? [sentence("files.unevenTable", { row })] : [] };
  const isTidy = tidied.isUnchanged && delimiter === "," && !declaration && !/\r(?!\n)/.test(saved);
  return { tables: isTidy ? [] : [tidied.table], notices: tidied.notices };
}

/** The one that splits the most rows into equally many cells. Papa's own guess fails under a title. */
function separatorOf(text: string): string {
  const scores = separators.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 100_000), { delimiter, newline: "\n", preview: 50 });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    const agreeing = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    return agreeing * 2 >= Math.min(data.filter((cells) => cells.some(Boolean)).length, 10) ? agreeing : 0;
  });
  const best = Math.max(...scores);
  return (best > 0 && separators[scores.indexOf(best)]) || ",";
}
