import type { DocumentCitation } from "../core/evidence/citation.js";
import { isCode } from "../core/step/file-kinds.js";
import type { Change, TreeRef } from "../core/step/tree.js";
import { sourcesOf } from "../store/sources.js";
import { webAddress } from "../web/addresses.js";
import { decode } from "../workspace/encoding.js";
import {
  bareFootnoteOf,
  checkFootnote,
  type Footnote,
  footnoteOf,
  looseFootnoteOf,
  sourceReader,
} from "./citations.js";
import type { JobContext } from "./context.js";

/** An address, a path or a file's name, as opposed to the author in an ordinary footnote such as `Smith, "A Book"`. */
const namesSource = /^https?:\/\/|^_thread\/|^\S*(\/\S+|\.[a-z]\w*)$/;

/**
 * Checks the footnotes that the task has put into the documents among `changes`. Undefined where
 * there are none, and nothing was read that there could be.
 */
export async function documentCitations(
  context: JobContext,
  tree: TreeRef,
  changes: Change[],
): Promise<DocumentCitation[] | undefined> {
  const { task, blobs, workspace, workspaces } = context;
  const documents = changes.filter(
    ({ path, status }) => status !== "removed" && /\.(md|markdown|txt)$/i.test(path),
  );
  if (documents.length === 0) return undefined;
  const own = await workspaces.changes(workspace, null, tree);
  // A task's own document is no source, or a claim could be proved by writing it down twice.
  const read = sourceReader(context, (path) => {
    const isOwnCode = own.some((change) => change.path === path && isCode(change));
    return workspaces.read(workspace, isOwnCode ? tree : null, path);
  });
  const textAt = async (at: TreeRef, path: string): Promise<string> => {
    const bytes = await workspaces.read(workspace, at, path);
    return (bytes && decode(bytes)?.text) ?? "";
  };

  // Where nothing outside was read, a plain link in a footnote is a pointer for the reader, and no claim to evidence.
  const hasRead = task.brief?.result === "document" && (await sourcesOf(task, blobs)).length > 0;
  const noteOf = (line: string, place: number): Footnote | null => {
    const note = looseFootnoteOf(line, place);
    return hasRead || (note && webAddress(note.source) === null) ? note : footnoteOf(line);
  };

  const citations: DocumentCitation[] = [];
  for (const { path } of documents) {
    const text = await textAt(tree, path);
    const inBase = new Set((await textAt(null, path)).split(/\r?\n/));
    const lines = linesOutsideCode(text);
    const body = lines.filter((line) => !bareFootnoteOf(line, 0)).join("\n");
    for (const [at, line] of lines.filter((each) => bareFootnoteOf(each, 0)).entries()) {
      const [note, bare] = [noteOf(line, at + 1), bareFootnoteOf(line, at + 1)];
      if (!bare || inBase.has(line)) continue;
      const isCheckable =
        note !== null && (namesSource.test(note.source) || (await read(note.source)).length > 0);
      const { citation, passage, isRead } = isCheckable
        ? await checkFootnote(note, body, read)
        : await checkFootnote(bare, body, async () => []);
      citations.push({ ...citation, path, passage, isRead, isCheckable });
    }
  }
  return citations.length > 0 || hasRead ? citations : undefined;
}

function linesOutsideCode(text: string): string[] {
  return text.replaceAll(/^(`{3,}|~{3,})[^]*?^\1/gm, "").split(/\r?\n/);
}
