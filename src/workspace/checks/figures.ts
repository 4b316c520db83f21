import type { CheckReport } from "../../core/evidence/check.js";
import { agrees, type Figures, listed, readFigure } from "../../core/evidence/figures.js";
import { isChart, isCsv, isMarkdown } from "../../core/step/file-kinds.js";
import { objectsIn } from "../../documents/write/chart-spec.js";
import { maxDocumentBytes, textOf } from "../../documents/write/sources.js";
import { sentence, type Text } from "../../text/sentence.js";
import type { FileSet } from "../file-set.js";
import { type DocumentRules, threadFolder } from "../workspace.js";
import type { Computation } from "./computations.js";
import { parseJson } from "./documents.js";
import { isMinor, numbersIn, shownFigures } from "./shown-figures.js";

/** A longer file holds nearly any number by chance, so finding one there says nothing. */
const maxSourceBytes = 200_000;
const maxProblemsPerFile = 8;

/** Holds every number that the documents show against what the scripts gave. */
export async function checkFigures(
  files: FileSet,
  documents: string[],
  computations: Computation[],
  rules: DocumentRules,
): Promise<{ files: CheckReport["files"]; figures: Figures | undefined }> {
  // A text can have a number typed into it even if a script puts it together, so only tables are taken whole.
  const confirmed = computations
    .flatMap(({ confirmed: own, constant }) => own.filter((path) => !constant.files.includes(path)))
    .filter(isCsv);
  const check = new FigureCheck(computations, rules.language, () => givenNumbers(files, rules.said));
  const results: CheckReport["files"] = [];
  for (const path of documents.filter((each) => !confirmed.includes(each))) {
    const bytes = (await files.read(path)) ?? Buffer.alloc(0);
    const applies = rules.hasTables || (isMarkdown(path) ? bytes.includes("](=") : computations.length > 0);
    if (!applies) continue;
    const problems = await check.problemsOf(path, bytes);
    if (problems === null) continue;
    for (const problem of problems.length > 0 ? problems.slice(0, maxProblemsPerFile) : [null])
      results.push({ check: "shows no figure that its script or sources contradict", path, problem });
  }
  const figures = {
    scripts: computations.flatMap(({ path, problem, ignoresData }) => (problem ? [] : { path, ignoresData })),
    recomputed: listed(check.recomputed),
    tables: listed(confirmed),
    typed: listed(check.typed),
  };
  return { files: results, figures: computations.length + check.typed.length > 0 ? figures : undefined };
}

/** Every number that people said or attached. */
async function givenNumbers(files: FileSet, said: string[]): Promise<Set<number>> {
  const numbers = new Set(said.flatMap(plainNumbers));
  for (const path of files.paths(threadFolder)) {
    const bytes = await files.read(path);
    if (!bytes || bytes.length > maxSourceBytes || bytes.includes(0)) continue;
    for (const number of plainNumbers(bytes.toString())) numbers.add(number);
  }
  return numbers;
}

/** A comma may stand within a number or between two, so both readings count. */
function plainNumbers(text: string): number[] {
  const apart = text.match(/\d+(?:\.\d+)?/g) ?? [];
  const grouped = text.match(/(?<![\d.])\d{1,3}(?:,\d{3})+(?:\.\d+)?/g) ?? [];
  return [...apart, ...grouped].map((digits) => Number(digits.replaceAll(",", "")));
}

class FigureCheck {
  readonly recomputed: string[] = [];
  readonly typed: string[] = [];
  readonly #computations: Computation[];
  readonly #language: string;
  readonly #readGiven: () => Promise<Set<number>>;
  #given: Promise<Set<number>> | undefined;

  constructor(computations: Computation[], language: string, readGiven: () => Promise<Set<number>>) {
    this.#computations = computations;
    this.#language = language;
    this.#readGiven = readGiven;
  }

  /** Null for a file that shows no figure, or is of a kind that is not read for any. */
  async problemsOf(path: string, bytes: Buffer): Promise<Text[] | null> {
    if (isMarkdown(path)) return this.#document(bytes);
    if (isCsv(path)) return this.#table(path, textOf(bytes.subarray(0, maxSourceBytes)));
    if (isChart(path)) this.#chart(textOf(bytes));
    return null;
  }

  async #document(bytes: Buffer): Promise<Text[] | null> {
    if (bytes.length > maxDocumentBytes) return [sentence("rendering.documentTooLong")];
    const { marked, unmarked, broken, notes } = shownFigures(textOf(bytes));
    if (broken !== null) return [sentence("recomputing.brokenMark", { text: broken })];
    if (marked.length + unmarked.length === 0) return null;
    const problems = marked.flatMap(({ shown, name }) => this.#marked(shown, name) ?? []);
    for (const number of unmarked) this.typed.push(number);
    const unfounded = await this.#unfounded(unmarked, this.#language, notes);
    return unfounded.count > 0 ? [...problems, sentence("recomputing.unmarked", unfounded)] : problems;
  }

  #marked(shown: string, name: string): Text | null {
    if (name === "") {
      this.typed.push(shown);
      return null;
    }
    const values = this.#computations.flatMap((computation) => computation.values.get(name) ?? []);
    const other = values.find((value) => !agrees(shown, value, this.#language));
    if (other !== undefined)
      return sentence("recomputing.wrongFigure", { shown, name, value: String(other) });
    if (this.#computations.some(({ constant }) => constant.names.includes(name))) this.typed.push(shown);
    else if (values.length > 0) this.recomputed.push(`${shown} (${name})`);
    // A script that failed gave no names, and its own problem says why.
    else if (this.#computations.every(({ problem }) => problem === null))
      return sentence("recomputing.unknownFigure", { name });
    return null;
  }

  async #table(path: string, csv: string): Promise<Text[] | null> {
    // A file that a failed script was to write is mended by mending the script.
    if (this.#computations.some(({ problem }) => problem !== null)) return null;
    const rows = csv.slice(
      csv.indexOf("\n") + 1,
      csv.length < maxSourceBytes / 4 ? undefined : csv.lastIndexOf("\n"),
    );
    const numbers = numbersIn(rows.replaceAll(/("[^"]*")|[,;]/g, (_, quoted?: string) => quoted ?? " | "));
    if (numbers.length === 0) return null;
    this.typed.push(path);
    const unfounded = await this.#unfounded(numbers, "English", "");
    return unfounded.count > 0 ? [sentence("recomputing.typedTable", unfounded)] : [];
  }

  /** Its data is a file, which is checked as such. What is left are the numbers in its own words. */
  #chart(spec: string): void {
    const parsed = parseJson(spec);
    const words = objectsIn("value" in parsed ? parsed.value : null)
      .flatMap(({ title, subtitle, text, datum }) => [title, subtitle, text, datum].flat())
      .filter((value) => typeof value === "string" || typeof value === "number");
    this.typed.push(...numbersIn(words.join("\n")));
  }

  /** Those of the numbers that nobody gave, so that the writer must have worked them out. */
  async #unfounded(numbers: string[], language: string, notes: string): Promise<Figures["typed"]> {
    const major = numbers.filter((number) => !isMinor(number));
    if (major.length === 0) return listed([]);
    const given = await (this.#given ??= this.#readGiven());
    const quoted = new Set(plainNumbers(notes));
    return listed(
      major.filter((number) => {
        const written = readFigure(number, language);
        if (!written) return true;
        const digits = Math.abs(written.digits);
        const scaled = Number((digits * 10 ** written.power).toPrecision(15));
        return ![digits, scaled].some((value) => given.has(value) || quoted.has(value));
      }),
    );
  }
}
