import {
  ExternalHyperlink,
  FootnoteReferenceRun,
  type IRunOptions,
  type ParagraphChild,
  TextRun,
} from "docx";
import { targetOf, type Token } from "./markdown.js";

/** The number of the Word footnote for a label, or null if the document has no such note. */
export type NoteNumber = (label: string) => number | null;

const styles = { strong: "bold", em: "italics", s: "strike" } as const;
/** Any other link, such as one to a local file or a figure's name, is shown as its text. */
const followable = /^(https?:\/\/|mailto:)/i;
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uff60]/u;

/** Without the control characters that XML cannot hold, since Word refuses a file with one. */
export function printable(text: string): string {
  return text.toWellFormed().replaceAll(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, "");
}

export function linesOf(text: string, style: IRunOptions = {}): TextRun[] {
  return printable(text)
    .split("\n")
    .map((line, at) => new TextRun({ ...style, text: line, ...(at > 0 && { break: 1 }) }));
}

export function plainTextOf(tokens: Token[]): string {
  return printable(tokens.map(({ content }) => content).join(""));
}

export function runsOf(tokens: Token[], noteNumber: NoteNumber, base: IRunOptions = {}): ParagraphChild[] {
  const depth = { bold: 0, italics: 0, strike: 0 };
  const runs: ParagraphChild[] = [];
  let link: { address: string; from: number } | null = null;
  for (const [at, token] of tokens.entries()) {
    const { type, tag, content } = token;
    const active = Object.entries(depth).flatMap(([name, count]) => (count > 0 ? [[name, true]] : []));
    const style: IRunOptions = {
      ...base,
      ...Object.fromEntries(active),
      ...(link && { style: "Hyperlink" }),
    };
    if (tag === "strong" || tag === "em" || tag === "s") depth[styles[tag]] += token.nesting;
    else if (type === "link_open")
      link = followable.test(targetOf(token))
        ? { address: printable(targetOf(token)), from: runs.length }
        : null;
    else if (type === "link_close") {
      if (link) runs.push(new ExternalHyperlink({ link: link.address, children: runs.splice(link.from) }));
      link = null;
    } else if (type === "code_inline")
      runs.push(...linesOf(content, { ...style, font: { ascii: "Consolas", hAnsi: "Consolas" } }));
    else if (type === "hardbreak") runs.push(new TextRun({ break: 1 }));
    else if (type === "softbreak") runs.push(...linesOf(softBreak(tokens, at), style));
    else runs.push(...textRuns(content, style, noteNumber, link === null));
  }
  return runs;
}

/** Models write a letter's address or a memo's heading as short lines, and mean them as lines. */
function softBreak(tokens: Token[], at: number): string {
  const start = tokens.slice(0, at).findLastIndex(({ type }) => type.endsWith("break")) + 1;
  const line = plainTextOf(tokens.slice(start, at));
  const isUnspaced = unspaced.test(line.at(-1) ?? "");
  if (line.length < (isUnspaced ? 30 : 60)) return "\n";
  return isUnspaced ? "" : " ";
}

const special = /(<br ?\/?>|\[\^[^\]\s]+\]|https?:\/\/[!#-'*-;=?-~]*[\w/=])/i;

function textRuns(
  text: string,
  style: IRunOptions,
  noteNumber: NoteNumber,
  mayLink: boolean,
): ParagraphChild[] {
  return text.split(special).flatMap((part, at): ParagraphChild[] => {
    if (at % 2 === 0) return part === "" ? [] : linesOf(part, style);
    if (part.startsWith("<")) return [new TextRun({ break: 1 })];
    if (part.startsWith("[")) {
      const number = noteNumber(part.slice(2, -1));
      return number === null ? linesOf(part, style) : [new FootnoteReferenceRun(number)];
    }
    const children = linesOf(part, { ...style, style: "Hyperlink" });
    return mayLink ? [new ExternalHyperlink({ link: part, children })] : children;
  });
}
