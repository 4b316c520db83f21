import { basename, dirname, extname, join } from "node:path/posix";
import { isChart, isCsv } from "../../core/step/file-kinds.js";
import { sentence } from "../../text/sentence.js";
import { parseChart } from "./chart-spec.js";
import { embeddedIn, parseDocument, replaceOutsideCode } from "./markdown.js";
import { render } from "./render.js";
import { parseTable, shownTable } from "./table.js";
import { Unrenderable } from "./unrenderable.js";
import type { Embedded } from "./word.js";

/** A file of the task's workspace, and the only way that rendering gets at any. Null if there is none. */
export type Read = (path: string) => Promise<Buffer | null>;

/** A document is parsed on the event loop, to find what it shows. */
export const maxDocumentBytes = 500_000;
const maxEmbedded = 40;
const embedding =
  /!\[(?<caption>(?:[^[\]\n]|\[[^[\]\n]*\])*)\]\((?:<(?<spaced>[^<>\n]+)>|(?<path>[^\s()]+))\)/;
const figure = /\[(?<shown>[^[\]\n]*)\]\(=(?:[^\s()]|\([^\s()]*\))*\)/;

export const textOf = (bytes: Buffer): string => new TextDecoder().decode(bytes);

/** A document's text with each `[shown](=name)` as its reader sees it. */
export function withoutMarks(markdown: string): string {
  return markdown.includes("](=")
    ? replaceOutsideCode(markdown, figure, ({ shown = "" }) => shown)
    : markdown;
}

export function pictureNameOf(chart: string): string {
  return chart.replace(/\.vl\.json$/i, ".png");
}

/** Renders what workers wrote, with the files that it names. Every method throws `Unrenderable`. */
export class Sources {
  readonly #read: Read;
  readonly #signal: AbortSignal | undefined;

  constructor(read: Read, signal?: AbortSignal) {
    this.#read = read;
    this.#signal = signal;
  }

  /** Beside the file that names it, or else from the workspace's root. */
  async #named(from: string, named: string): Promise<{ path: string; bytes: Buffer }> {
    for (const path of /^(\/|[a-z]+:)/i.test(named) ? [] : [join(dirname(from), named), join(named)]) {
      const bytes = await this.#read(path);
      if (bytes) return { path, bytes };
    }
    throw new Unrenderable(sentence("rendering.notInWorkspace", { path: named }));
  }

  async chart(path: string, bytes: Buffer): Promise<Buffer> {
    const spec = textOf(bytes);
    const tables = new Map<string, string>();
    for (const { url } of parseChart(spec).data)
      tables.set(url, textOf((await this.#named(path, url)).bytes));
    return render({ to: "png", spec, tables }, this.#signal);
  }

  workbook(files: { path: string; bytes: Buffer }[]): Promise<Buffer> {
    const sheets = files.map(({ path, bytes }) => ({
      name: basename(path, extname(path)),
      csv: textOf(bytes),
    }));
    return render({ to: "xlsx", sheets }, this.#signal);
  }

  /** The files that a document shows, by their path as it is written there. */
  async embedded(
    path: string,
    bytes: Buffer,
    wanted: (named: string) => boolean,
  ): Promise<Map<string, { path: string; bytes: Buffer }>> {
    const found = new Map<string, { path: string; bytes: Buffer }>();
    if (!bytes.includes("![")) return found;
    if (bytes.length > maxDocumentBytes) throw new Unrenderable(sentence("rendering.documentTooLong"));
    const names = embeddedIn(parseDocument(textOf(bytes))).filter(wanted);
    if (names.length > maxEmbedded)
      throw new Unrenderable(sentence("rendering.tooManyEmbedded", { maxEmbedded }));
    for (const named of names) found.set(named, await this.#named(path, named));
    return found;
  }

  async word(path: string, bytes: Buffer): Promise<Buffer> {
    const embedded = new Map<string, Embedded>();
    for (const [named, file] of await this.embedded(path, bytes, () => true)) {
      const shown = await within(file.path, async (): Promise<Embedded> => {
        if (isCsv(named)) return { csv: textOf(file.bytes) };
        return { image: isChart(named) ? await this.chart(file.path, file.bytes) : file.bytes };
      });
      embedded.set(named, shown);
    }
    return render({ to: "docx", markdown: textOf(bytes), embedded }, this.#signal);
  }

  /** As any Markdown viewer can show it: figures as text, tables written out, and charts by their pictures. */
  async markdown(path: string, bytes: Buffer): Promise<Buffer> {
    const shown = await this.embedded(path, bytes, (named) => isCsv(named) || isChart(named));
    if (shown.size === 0 && !bytes.includes("](=")) return bytes;
    const unmarked = withoutMarks(textOf(bytes));
    const text = replaceOutsideCode(unmarked, embedding, ({ caption, spaced, path: plain }, matched) => {
      const file = shown.get(spaced ?? plain ?? "");
      if (!file) return matched;
      if (isChart(file.path)) return `![${caption}](<${basename(pictureNameOf(file.path))}>)`;
      return `${caption && `**${caption}**\n`}\n${markdownTable(file.bytes)}\n`;
    });
    return Buffer.from(text);
  }
}

function markdownTable(csv: Buffer): string {
  if (csv.length > maxDocumentBytes) throw new Unrenderable(sentence("rendering.documentTooLong"));
  const { header, rows, numeric } = shownTable(parseTable(textOf(csv)));
  const escaped = (cell: string): string => cell.replaceAll(/[\\|*_`[\]<]/g, "\\$&").replaceAll(/\s+/g, " ");
  const rule = numeric.map((isNumeric) => (isNumeric ? "---:" : "---"));
  return [header.map(escaped), rule, ...rows.map((row) => row.map(escaped))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/** Says which file a problem is in, where that is not the one being rendered. */
async function within<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Unrenderable)) throw error;
    throw new Unrenderable(sentence("rendering.inFile", { path, problem: error.reason }));
  }
}
