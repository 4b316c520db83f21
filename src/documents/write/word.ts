import {
  BorderStyle,
  Document,
  Footer,
  type ILevelsOptions,
  ImageRun,
  type IParagraphOptions,
  Packer,
  PageNumber,
  Paragraph,
  type Table,
  TextRun,
} from "docx";
import { imageMeta } from "image-meta";
import { sentence } from "../../text/sentence.js";
import { parseDocument, type ParsedDocument, sourceOf, type Token } from "./markdown.js";
import { parseTable, shownTable } from "./table.js";
import { Unrenderable } from "./unrenderable.js";
import { colours, indentStep, listLevels, page, stylesFor, textWidth } from "./word-styles.js";
import { type WordCell, wordTable } from "./word-table.js";
import { linesOf, type NoteNumber, plainTextOf, runsOf } from "./word-text.js";

/** What `![caption](path)` stands for. */
export type Embedded = { csv: string } | { image: Uint8Array };

const headings = ["Heading1", "Heading2", "Heading3", "Heading4", "Heading5", "Heading6"] as const;
/** At 96 pixels to the inch, which is 15 of the page's units each. */
const maxPicture = { width: textWidth / 15, height: 720 };
const maxTableColumns = 20;
const maxTableRows = 1000;

/** Markdown as a Word file. Nothing is read: `embedded` holds all that it shows, by the path as written. */
export async function renderWord(markdown: string, embedded: Map<string, Embedded>): Promise<Uint8Array> {
  const parsed = parseDocument(markdown);
  const body = new Body(parsed, embedded);
  const { width, height, margin } = page;
  const pageNumber = new TextRun({ children: [PageNumber.CURRENT], size: 18, color: colours.quiet });
  const title = parsed.tokens.find((_, at) => parsed.tokens[at - 1]?.type === "heading_open");
  const document = new Document({
    title: plainTextOf(title?.children ?? []),
    creator: "Tiller",
    lastModifiedBy: "Tiller",
    styles: stylesFor(markdown),
    numbering: { config: body.lists },
    footnotes: Object.fromEntries(body.notes.map((note, at) => [at + 1, { children: [note] }])),
    sections: [
      {
        properties: {
          page: {
            size: { width, height },
            margin: { top: margin, bottom: margin, left: margin, right: margin },
          },
        },
        footers: {
          default: new Footer({ children: [new Paragraph({ alignment: "center", children: [pageNumber] })] }),
        },
        children: body.blocks,
      },
    ],
  });
  return Packer.toBuffer(document);
}

class Body {
  readonly blocks: (Paragraph | Table)[] = [];
  /** One for each list, so that each counts from its own start. */
  readonly lists: { reference: string; levels: ILevelsOptions[] }[] = [];
  readonly notes: Paragraph[] = [];
  readonly #embedded: Map<string, Embedded>;
  readonly #footnotes: Map<string, Token[]>;
  readonly #openLists: string[] = [];
  #startsItem = false;
  #quotes = 0;

  constructor({ tokens, footnotes }: ParsedDocument, embedded: Map<string, Embedded>) {
    this.#embedded = embedded;
    this.#footnotes = footnotes;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (token?.type === "table_open") {
        const from = at;
        while (at < tokens.length && tokens[at]?.type !== "table_close") at++;
        this.#table(this.#typedRows(tokens.slice(from, at)));
      } else if (token) this.#block(token, tokens[at - 1]);
    }
  }

  /** Word ties a note to one place, so a label that is used twice gives two notes. */
  readonly #noteNumber: NoteNumber = (label) => {
    const note = this.#footnotes.get(label);
    if (!note) return null;
    const children = [new TextRun(" "), ...runsOf(note, () => null)];
    return this.notes.push(new Paragraph({ style: "FootnoteText", children }));
  };

  #block(token: Token, before: Token | undefined): void {
    const { type } = token;
    if (type === "inline") this.#inline(token.children ?? [], before);
    else if (type === "fence" || type === "code_block")
      this.#paragraph({ style: "SourceCode", children: linesOf(token.content.replace(/\n$/, "")) });
    else if (type === "hr")
      this.#paragraph({ border: { bottom: { style: BorderStyle.SINGLE, size: 6, color: colours.rule } } });
    else if (type.startsWith("blockquote_")) this.#quotes += token.nesting;
    else if (type.startsWith("list_item_")) this.#startsItem = token.nesting > 0;
    else if (type.endsWith("_list_close")) this.#openLists.pop();
    else if (type.endsWith("_list_open")) {
      const reference = `list-${this.lists.length}`;
      const start = type === "ordered_list_open" ? Number(token.attrGet("start") ?? 1) : null;
      this.lists.push({ reference, levels: listLevels(start) });
      this.#openLists.push(reference);
    }
  }

  #paragraph(options: IParagraphOptions): void {
    const reference = this.#openLists.at(-1);
    const depth = this.#openLists.length + this.#quotes;
    const place =
      reference && this.#startsItem
        ? { numbering: { reference, level: Math.min(this.#openLists.length - 1, 8) } }
        : depth > 0 && { indent: { left: indentStep * depth } };
    this.#startsItem = false;
    const style = this.#quotes > 0 && !options.heading && { style: "Quote" };
    this.blocks.push(new Paragraph({ ...style, ...place, ...options }));
  }

  /** A table or a picture takes the page's width, so it divides the paragraph that it stands in. */
  #inline(tokens: Token[], opening: Token | undefined): void {
    const heading = opening?.type === "heading_open" ? headings[Number(opening.tag.slice(1)) - 1] : undefined;
    const [first] = tokens;
    if (this.#startsItem && first?.type === "text")
      first.content = first.content.replace(/^\[ \] /, "☐ ").replace(/^\[x\] /i, "☑ ");
    let text: Token[] = [];
    const flush = (): void => {
      const words = plainTextOf(text);
      const bidirectional = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(words);
      if (words.trim() !== "") {
        const children = runsOf(text, this.#noteNumber);
        this.#paragraph({ children, ...(heading && { heading }), ...(bidirectional && { bidirectional }) });
      }
      text = [];
    };
    for (const token of tokens) {
      if (token.type === "image") {
        flush();
        this.#embed(token);
      } else if (text.length > 0 || !token.type.endsWith("break")) text.push(token);
    }
    flush();
  }

  #embed(token: Token): void {
    const path = sourceOf(token);
    const shown = this.#embedded.get(path);
    if (!shown) throw new Unrenderable(sentence("rendering.notInWorkspace", { path }));
    const words = token.children ?? [];
    const caption = (keepNext: boolean): void => {
      if (words.length === 0) return;
      this.blocks.push(
        new Paragraph({ style: "Caption", keepNext, children: runsOf(words, this.#noteNumber) }),
      );
    };
    if ("csv" in shown) {
      caption(true);
      return this.#table(csvRows(shown.csv));
    }
    const children = [pictureOf(path, shown.image, plainTextOf(words))];
    this.blocks.push(new Paragraph({ alignment: "center", keepNext: words.length > 0, children }));
    caption(false);
  }

  #typedRows(tokens: Token[]): WordCell[][] {
    const rows: WordCell[][] = [];
    for (const [at, { type, children }] of tokens.entries()) {
      if (type === "tr_open") rows.push([]);
      if (type !== "inline" || !children) continue;
      if (children.some((child) => child.type === "image"))
        throw new Unrenderable(sentence("rendering.embeddedInCell"));
      const style = String(tokens[at - 1]?.attrGet("style") ?? "");
      rows.at(-1)?.push({
        runs: runsOf(children, this.#noteNumber, rows.length === 1 ? { bold: true } : {}),
        text: plainTextOf(children),
        alignment: style.endsWith("right") ? "right" : style.endsWith("center") ? "center" : "left",
      });
    }
    return rows;
  }

  #table(rows: WordCell[][]): void {
    if (rows.length > maxTableRows || (rows[0]?.length ?? 0) > maxTableColumns)
      throw new Unrenderable(
        sentence("rendering.tableTooLarge", { rows: maxTableRows, columns: maxTableColumns }),
      );
    // A table has no margin of its own, and two that touch become one.
    this.blocks.push(wordTable(rows), new Paragraph({ spacing: { after: 0, line: 160, lineRule: "exact" } }));
  }
}

function csvRows(csv: string): WordCell[][] {
  const { header, rows, numeric } = shownTable(parseTable(csv));
  return [header, ...rows.slice(0, maxTableRows)].map((cells, row) =>
    cells.map((text, column) => ({
      runs: linesOf(text, row === 0 ? { bold: true } : {}),
      text,
      alignment: numeric[column] ? "right" : "left",
    })),
  );
}

function pictureOf(path: string, data: Uint8Array, description: string): ImageRun {
  const { type, width, height } = imageMeta(data);
  if ((type !== "png" && type !== "jpg" && type !== "gif") || width * height === 0)
    throw new Unrenderable(sentence("rendering.notEmbeddable", { path }));
  const scale = Math.min(1, maxPicture.width / width, maxPicture.height / height);
  return new ImageRun({
    type,
    data,
    transformation: { width: Math.round(width * scale), height: Math.round(height * scale) },
    altText: { name: description || type, description },
  });
}
