import { z } from "zod";
import { type Catalog, en } from "./en/index.js";

type Argument = Text | number | boolean | null | Argument[];

/**
 * Tiller's own words, as a key of the catalog and its arguments, to be put into a language when
 * they are shown. Records hold these, so renaming a key or an argument needs a migration.
 */
export interface Sentence {
  sentence: string;
  args: { [name: string]: Argument };
}

/** A plain string is somebody else's words, such as a model's or a vendor's, and is shown as it is. */
export type Text = string | Sentence;

const Argument: z.ZodType<Argument> = z.lazy(() =>
  z.union([Text, z.number(), z.boolean(), z.null(), z.array(Argument)]),
);

// `z.compile` refuses a schema that refers to itself, and a task, which is compiled, holds texts.
const UncompiledArgument = z.custom<Argument>((value) => Argument.safeParse(value).success);

export const Text: z.ZodType<Text> = z.union([
  z.string(),
  z.object({ sentence: z.string(), args: z.record(z.string(), UncompiledArgument) }),
]);

/** A record can hold only an entry that gives plain text. Cards call the others themselves. */
type Entries = {
  [Area in keyof Catalog]: {
    [Name in keyof Catalog[Area] & string]: Catalog[Area][Name] extends string | ((args: never) => string)
      ? { key: `${Area}.${Name}`; entry: Catalog[Area][Name] }
      : never;
  }[keyof Catalog[Area] & string];
}[keyof Catalog];

/** Wherever an entry takes a string, it may be given another sentence. */
type Given<T> = T extends (infer Item)[] ? Given<Item>[] : string extends T ? Text : T;

type ArgumentsOf<Key> = Extract<Entries, { key: Key }>["entry"] extends (args: infer Args) => string
  ? [{ [Name in keyof Args]: Given<Args[Name]> }]
  : [];

export function sentence<Key extends Entries["key"]>(key: Key, ...[args]: ArgumentsOf<Key>): Sentence {
  return { sentence: key, args: (args ?? {}) as Sentence["args"] };
}

export function isSentence(value: unknown): value is Sentence {
  return typeof value === "object" && value !== null && "sentence" in value && "args" in value;
}

/** Models, logs and the command line are told in English. */
export function say(text: Text, catalog: Catalog = en): string {
  if (typeof text === "string") return text;
  const [area = "", name = ""] = text.sentence.split(".");
  const entry = (catalog as Record<string, Record<string, unknown>>)[area]?.[name];
  if (typeof entry === "string") return entry;
  if (typeof entry !== "function") throw new Error(`The catalog has no entry ${text.sentence}.`);
  const said = (value: Argument): unknown =>
    Array.isArray(value) ? value.map(said) : isSentence(value) ? say(value, catalog) : value;
  return entry(Object.fromEntries(Object.entries(text.args).map(([key, value]) => [key, said(value)])));
}

/** Changes the words that were given from outside, wherever they are in the text. */
export function mapWords(text: Text, change: (words: string) => string): Text {
  if (typeof text === "string") return change(text);
  const mapped = (value: Argument): Argument => {
    if (Array.isArray(value)) return value.map(mapped);
    return typeof value === "string" || isSentence(value) ? mapWords(value, change) : value;
  };
  const args = Object.entries(text.args).map(([key, value]) => [key, mapped(value)]);
  return { ...text, args: Object.fromEntries(args) };
}

/** A copy of plain data with each sentence in it as English text, for a template to be filled with. */
export function inEnglish(value: unknown): unknown {
  if (isSentence(value)) return say(value);
  if (Array.isArray(value)) return value.map(inEnglish);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inEnglish(item)]));
}
