import { sentence } from "../../../text/sentence.js";
import { type Contents, Refused } from "../contents.js";
import { Gaps } from "../gaps.js";
import { mainPart, type Part } from "../office/package.js";
import { child, type Element, find } from "../office/xml.js";
import { Numbering } from "./numbering.js";
import { type Shared, Story } from "./story.js";
import { Styles } from "./styles.js";

const maxPassage = 300;

/** A Word file as Markdown: headers, the body with its comments in place, notes, and footers. */
export function readWord(bytes: Buffer): Contents {
  const document = mainPart(bytes, "word/document.xml");
  const body = child(document.root, "body");
  if (!body) throw new Error("The document has no body.");
  const styles = new Styles(document.ofType("styles")[0]?.root);
  const [comments, footnotes, endnotes] = ["comments", "footnotes", "endnotes"].map((type) =>
    entriesOf(document, type),
  );
  const notes: string[] = [];

  const textOf = (part: Part, element: Element | undefined): string =>
    new Story(part, shared).text(element).trim();
  const shared: Shared = {
    styles,
    numbering: new Numbering(document.ofType("numbering")[0]?.root, styles),
    gaps: new Gaps(),
    note(kind, id) {
      const note = take(kind === "footnote" ? footnotes : endnotes, id);
      if (!note) return "";
      const mark = `[^${notes.push("")}]`;
      notes[notes.length - 1] = `${mark}: ${textOf(note.part, note.element)}`;
      return mark;
    },
    comment(id, passage) {
      const comment = take(comments, id);
      if (!comment) return "";
      const words = passage.trim();
      const about = words.length > maxPassage ? `${words.slice(0, maxPassage).toWellFormed()}…` : words;
      const said = textOf(comment.part, comment.element).replaceAll(/\n+/g, " ");
      return `[Comment by ${comment.element.attributes.author || "someone"}${about && ` on "${about}"`}: ${said}]`;
    },
  };
  const margins = (kind: string, label: string): string[] => {
    const ids = new Set(find(body, `${kind}Reference`).map(({ attributes }) => attributes["r:id"]));
    const texts = [...ids].flatMap((id) => document.related(id) ?? []).map((part) => textOf(part, part.root));
    return [...new Set(texts)].filter(Boolean).map((text) => `[${label}: ${text}]`);
  };

  const main = textOf(document, body);
  const unplaced = [...(comments?.keys() ?? [])].map((id) => shared.comment(id, ""));
  const [headers, footers] = [margins("header", "Page header"), margins("footer", "Page footer")];
  const text = [...headers, main, ...unplaced, ...notes, ...footers].filter(Boolean).join("\n\n");
  if (text.replaceAll(/\[Picture not read\]/g, "").trim() === "") throw new Refused(sentence("files.noText"));
  return { text, tables: [], notices: shared.gaps.notices() };
}

type Entries = Map<string | undefined, { part: Part; element: Element }>;

function entriesOf(document: Part, type: string): Entries {
  const entries = document
    .ofType(type)
    .flatMap((part) => (part.root?.children ?? []).map((element) => ({ part, element })));
  return new Map(entries.map((entry) => [entry.element.attributes.id, entry]));
}

/** Each is written once, so one that refers to itself comes to an end. */
function take(entries: Entries | undefined, id: string | undefined): ReturnType<Entries["get"]> {
  const entry = entries?.get(id);
  entries?.delete(id);
  return entry;
}
