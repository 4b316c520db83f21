import { isUtf8 } from "node:buffer";
import { dirname } from "node:path/posix";
import type { Format } from "../../core/intake/brief.js";
import { isChart, isCsv, isFigureValues, isMarkdown } from "../../core/step/file-kinds.js";
import type { Text } from "../../text/sentence.js";
import { pictureNameOf, type Read, Sources, textOf } from "./sources.js";
import { safeCsv } from "./table.js";
import { Unrenderable } from "./unrenderable.js";

interface File {
  path: string;
  bytes: Buffer;
}

/** A file as people get it, and the one that it was made from. One with a `problem` is still as it was written. */
export interface Output extends File {
  source: string;
  problem: Text | null;
}

/**
 * What people get for these documents, in the brief's formats. The charts that a document shows
 * come with it, and the tables of one folder become the sheets of one workbook.
 */
export async function outputsOf(
  paths: string[],
  formats: Format[],
  read: Read,
  signal?: AbortSignal,
): Promise<Output[]> {
  const sources = new Sources(read, signal);
  const outputs: Output[] = [];
  const add = async (files: File[], path: string, make: () => Promise<Buffer>): Promise<void> => {
    try {
      outputs.push({ path, source: files[0]?.path ?? path, bytes: await make(), problem: null });
    } catch (error) {
      if (!(error instanceof Unrenderable)) throw error;
      outputs.push(...files.map((file) => ({ ...file, source: file.path, problem: error.reason })));
    }
  };
  const workbooks = new Map<string, File[]>();
  // A set that grows while it is walked, as documents name their charts.
  const wanted = new Set(paths.filter((path) => !isFigureValues(path)));
  for (const path of wanted) {
    const bytes = await read(path);
    if (!bytes?.length) continue;
    const file = { path, bytes };
    if (isChart(path)) {
      await add([file], pictureNameOf(path), () => sources.chart(path, bytes));
    } else if (isMarkdown(path)) {
      const asWord = formats.includes("docx");
      await add([file], asWord ? path.replace(/\.\w+$/, ".docx") : path, async () => {
        for (const chart of (await sources.embedded(path, bytes, isChart)).values()) wanted.add(chart.path);
        return asWord ? sources.word(path, bytes) : sources.markdown(path, bytes);
      });
    } else if (isCsv(path) && formats.includes("xlsx")) {
      const name = `${dirname(path) === "." ? path.replace(/\.\w+$/, "") : dirname(path)}.xlsx`;
      workbooks.set(name, [...(workbooks.get(name) ?? []), file]);
    } else {
      const isTable = isCsv(path) && isUtf8(bytes);
      await add([file], path, async () => (isTable ? Buffer.from(safeCsv(textOf(bytes))) : bytes));
    }
  }
  for (const [name, sheets] of workbooks) await add(sheets, name, () => sources.workbook(sheets));
  return outputs;
}
