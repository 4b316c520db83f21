import type { Citation, CitedText, Origin } from "../core/evidence/citation.js";
import { clip } from "../core/kernel/decision.js";
import { messagesFile } from "../workspace/task-workspace.js";
import { threadFolder } from "../workspace/workspace.js";
import type { JobContext } from "./context.js";

const maxCitations = 20;
const shownLength = 300;

/** `[^1]: src/cache.js:12 "quotation"`, in which the line number is optional. */
const footnote = /^\[\^(\d{1,3})\]:\s*`?([^"“`]+?)(?::(\d+)(?:-\d+)?)?`?[\s,:]+["“](.*)["”]$/;

/** Gives a source's text, or null if there is no such source. */
export type ReadSource = (source: string) => Promise<string | null>;

/** Takes the footnotes off the end of a model's text, and looks for each quotation in its source. */
export async function checkCitations(written: string, read: ReadSource): Promise<CitedText> {
  const lines = written.trim().split("\n");
  const end = lines.findLastIndex((line) => line.trim() !== "" && !footnote.test(line.trim())) + 1;
  const notes = lines
    .slice(end)
    .map((line) => footnote.exec(line.trim()))
    .filter((note) => note !== null)
    .slice(0, maxCitations);
  const body = lines.slice(0, end).join("\n");
  const citations = await Promise.all(
    notes.map(async ([, number = "", source = "", line = "1", quote = ""]): Promise<Citation> => {
      const content = await read(source);
      return {
        number: Number(number),
        claim: clip(claimBefore(body, `[^${number}]`), shownLength),
        source: clip(source, shownLength),
        quote: clip(quote, shownLength),
        found: content === null ? null : locate(source, content, quote, Number(line)),
      };
    }),
  );
  return { text: notes.reduce((text, [, n]) => text.replaceAll(`[^${n}]`, `[${n}]`), body), citations };
}

/** Checks citations against the files that the job's tools could see. */
export function cited({ task, workspace, workspaces }: JobContext, written: string): Promise<CitedText> {
  return checkCitations(
    written,
    async (path) => (await workspaces.read(workspace, task.set.tree, path))?.toString() ?? null,
  );
}

function claimBefore(text: string, mark: string): string {
  const before = text.slice(0, Math.max(0, text.indexOf(mark))).replaceAll(/\[\^\d+\]/g, "");
  return (
    before
      .trimEnd()
      .split(/\n|(?<=[.!?])\s|(?<=[。！？])(?=.)/u)
      .at(-1) ?? ""
  );
}

/** The line is code's own finding. The model's number only chooses among several matches. */
function locate(path: string, content: string, quote: string, near: number): Origin | null {
  const isThread = path === `${threadFolder}/${messagesFile}`;
  const lines = content.split(/\r?\n/);
  // In the thread's file, people's words are the quoted lines. The rest is Tiller's own headings.
  const searched = isThread ? lines.map((line) => (line.startsWith(">") ? line.slice(1) : "\0")) : lines;
  const [line] = linesHolding(searched, quote).toSorted((a, b) => Math.abs(a - near) - Math.abs(b - near));
  if (line === undefined) return null;
  if (!isThread) return { kind: "file", path, line };
  const heading = lines.slice(0, line).findLastIndex((text) => text.startsWith("## "));
  const author = /^## "((?:[^"\\]|\\.)*)"/.exec(lines[heading] ?? "")?.[1] ?? "";
  return { kind: "message", author, url: lines[heading + 1] ?? "" };
}

/** The lines, from 1, at which the quotation starts. White space is ignored, so it may span several. */
function linesHolding(lines: string[], quote: string): number[] {
  const squeeze = (text: string): string => text.replaceAll(/\s+/g, "");
  const wanted = squeeze(quote);
  if (wanted === "") return [];
  const squeezed = lines.map(squeeze);
  const whole = squeezed.join("");
  const found: number[] = [];
  let at = whole.indexOf(wanted);
  let end = 0;
  for (const [i, line] of squeezed.entries()) {
    end += line.length;
    if (at < 0 || at >= end) continue;
    found.push(i + 1);
    at = whole.indexOf(wanted, end);
  }
  return found;
}
