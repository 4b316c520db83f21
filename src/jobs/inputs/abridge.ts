import { outline } from "./outline.js";
import { tableProfile } from "./table-profile.js";

/** In bytes. Prose is allowed more, since it is mostly given to be read from end to end. */
const wholeUpTo = { table: 4000, prose: 24_000, other: 6000 };

export const isTable = (path: string): boolean => /\.(csv|tsv)$/i.test(path);
const isProse = (path: string): boolean => /\.(md|markdown|txt|rst|adoc)$/i.test(path);

/**
 * A file as a prompt shows it: whole if it is short, else a table's profile or a text's outline, which
 * says that it is one. The declarations that `focus` names, and the lines that it cites as `path:line`, come with the outline.
 */
export async function abridge(path: string, text: string, focus = ""): Promise<string> {
  const kind = isTable(path) ? "table" : isProse(path) ? "prose" : "other";
  if (Buffer.byteLength(text) <= wholeUpTo[kind]) return text;
  const cited = focus
    .split(`${path}:`)
    .slice(1)
    .flatMap((after) => Number.parseInt(after, 10) || []);
  return (
    (kind === "table" && (await tableProfile(text))) ||
    outline(text, { isProse: kind === "prose", focus, cited })
  );
}

/** Prose is read to its end. Of anything else a model reads about as much as one tool result holds. */
export function likelyBytesRead(path: string, text: string): number {
  return Math.min(Buffer.byteLength(text), isProse(path) ? Infinity : 24_000);
}
