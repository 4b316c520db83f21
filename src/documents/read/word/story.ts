import type { Gaps } from "../gaps.js";
import { gridText } from "../grid.js";
import { equationText } from "../office/equations.js";
import { chartText, diagramText } from "../office/graphics.js";
import type { Part } from "../office/package.js";
import { child, type Element, find, isOn, valueOf } from "../office/xml.js";
import type { Numbering } from "./numbering.js";
import { changeOf, formFieldText, joinPieces, marksOf, type Piece, symbolText } from "./runs.js";
import type { Styles } from "./styles.js";

/** What the body, the headers, the notes and the comments of one file share. */
export interface Shared {
  styles: Styles;
  numbering: Numbering;
  gaps: Gaps;
  /** Gives the mark for a footnote or an endnote. */
  note(kind: string, id: string | undefined): string;
  comment(id: string | undefined, passage: string): string;
}

const characters: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
const maxSpan = 63;

/** Writes out one flow of paragraphs and tables, which Word calls a story. */
export class Story {
  readonly #part: Part;
  readonly #shared: Shared;
  /** The words that each comment is about, and the comments whose passage has not ended yet. */
  readonly #passages = new Map<string | undefined, string>();
  readonly #openComments = new Set<string | undefined>();
  /** The instructions of the fields that have begun, the innermost last. */
  readonly #fields: string[] = [];

  constructor(part: Part, shared: Shared) {
    this.#part = part;
    this.#shared = shared;
  }

  text(parent: Element | undefined): string {
    const pieces = (parent?.children ?? []).map((element): Piece => {
      const change = changeOf(element);
      if (change) return { text: this.text(element), marks: [`[Tracked change, ${change}: `, "]"] };
      return {
        text: this.#element(element),
        marks: element.name === "r" ? marksOf(element, this.#shared.styles) : ["", ""],
      };
    });
    return joinPieces(pieces);
  }

  #element(element: Element): string {
    const { name, attributes } = element;
    const { gaps } = this.#shared;
    switch (name) {
      case "p":
        return this.#paragraph(element);
      case "tbl":
        return `${gridText(find(element, "tr").map((row) => this.#row(row)))}\n\n`;
      case "t":
        for (const id of this.#openComments) this.#passages.set(id, this.#passages.get(id) + element.text);
        return element.text;
      case "delText":
        return element.text;
      case "sym":
        return symbolText(element);
      case "oMath":
        return `[Equation: ${equationText(element)}]`;
      case "hyperlink": {
        const [text, address] = [this.text(element), this.#part.address(attributes["r:id"])];
        const target = attributes.anchor ? `${address}#${attributes.anchor}` : address;
        return address && text !== target ? `[${text}](${target})` : text;
      }
      case "sdt":
        return this.#control(element);
      case "fldChar":
        return this.#fieldMark(element);
      case "instrText":
        this.#fields.push((this.#fields.pop() ?? "") + element.text);
        return "";
      case "ruby":
        return `${this.text(child(element, "rubyBase"))}(${this.text(child(element, "rt"))})`;

      case "footnoteReference":
      case "endnoteReference":
        return this.#shared.note(name.replace("Reference", ""), attributes.id);
      case "commentRangeStart":
        this.#passages.set(attributes.id, "");
        this.#openComments.add(attributes.id);
        return "";
      case "commentRangeEnd":
        this.#openComments.delete(attributes.id);
        return "";
      case "commentReference":
        return this.#shared.comment(attributes.id, this.#passages.get(attributes.id) ?? "");

      case "drawing":
      case "pict":
        return this.#drawing(element);
      case "object":
      case "altChunk":
        return gaps.mark("objects", find(element, "OLEObject")[0]?.attributes.ProgID);
      default:
        if (name.endsWith("Pr")) return "";
        return Object.hasOwn(characters, name) ? (characters[name] ?? "") : this.text(element);
    }
  }

  #paragraph(paragraph: Element): string {
    const item = this.#shared.numbering.next(paragraph);
    const text = this.text(paragraph).trim();
    for (const id of this.#openComments) this.#passages.set(id, `${this.#passages.get(id)} `);
    if (text === "" && (!item || item.label === "-")) return "";
    const level = this.#shared.styles.headingLevel(paragraph);
    const opening = level > 0 ? `${"#".repeat(level)} ` : "  ".repeat(item?.depth ?? 0);
    return `${opening}${item?.label ? `${item.label} ` : ""}${text}\n\n`;
  }

  /** A merged cell is followed by empty ones, so that the cells after it stay in their columns. */
  #row(row: Element): string[] {
    const blanks = (count: number): string[] => Array.from({ length: Math.min(count, maxSpan) }, () => "");
    const cells = find(row, "tc").flatMap((cell) => [
      this.text(cell),
      ...blanks(Number(valueOf(cell, "tcPr", "gridSpan") ?? 1) - 1),
    ]);
    const change = child(row, "trPr")?.children.map(changeOf).find(Boolean);
    if (change) cells[0] = `[Tracked change, row ${change}] ${cells[0] ?? ""}`;
    return [...blanks(Number(valueOf(row, "trPr", "gridBefore") ?? 0)), ...cells];
  }

  /** A content control that nobody filled in shows its prompt, which must not pass for an answer. */
  #control(control: Element): string {
    const text = this.text(child(control, "sdtContent"));
    const box = child(control, "sdtPr", "checkbox");
    if (box) return (isOn(box, "checked") ? "☒" : "☐") + (text.endsWith("\n") ? "\n\n" : "");
    if (!isOn(control, "sdtPr", "showingPlcHdr")) return text;
    return joinPieces([{ text, marks: ["[Not filled in: ", "]"] }]);
  }

  #fieldMark(mark: Element): string {
    const type = mark.attributes.fldCharType;
    if (type === "begin") this.#fields.push("");
    const address = type === "end" && /^\s*HYPERLINK\s+"([^"]+)"/.exec(this.#fields.pop() ?? "")?.[1];
    const data = child(mark, "ffData");
    return address ? ` (${address})` : data ? formFieldText(data) : "";
  }

  #drawing(drawing: Element): string {
    const { gaps } = this.#shared;
    const description = find(drawing, "docPr")[0]?.attributes.descr;
    const parts = find(drawing, "txbxContent", "textpath", "chart", "relIds", "blip", "imagedata").map(
      (part) => {
        if (part.name === "chart") return chartText(part, this.#part, gaps);
        if (part.name === "relIds") return diagramText(part, this.#part, gaps);
        if (part.name === "textpath")
          return part.attributes.string ? `[Watermark or WordArt: ${part.attributes.string}]` : "";
        if (part.name === "txbxContent")
          return joinPieces([{ text: this.text(part).trim(), marks: ["[Text box: ", "]"] }]);
        const isPicture = part.name === "blip" || part.attributes["r:id"] !== undefined;
        return isPicture ? gaps.mark("pictures", description ?? part.attributes.title) : "";
      },
    );
    return parts.join("");
  }
}
