import { convert, type FormatCallback, type SelectorDefinition } from "html-to-text";

export interface PageText {
  title: string;
  text: string;
}

const unseen = ["title", "script", "style", "noscript", "template", "svg", "nav", "img", "[hidden]"];

/** A row on one line, so that a figure stays beside its label and a quotation can hold both. */
const cell: FormatCallback = (element, walk, builder) => {
  builder.addInline(" | ");
  walk(element.children, builder);
};

/** Without a mark, 10 to the power of 2 would read as 102, and a price of 9 with a footnote as 91. */
const raised: FormatCallback = (element, walk, builder) => {
  builder.addInline("^");
  walk(element.children, builder);
};

const line = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const selectors: SelectorDefinition[] = [
  ...unseen.map((selector) => ({ selector, format: "skip" })),
  ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
  // A link in a page is never followed, so its address would only cost tokens.
  { selector: "a", options: { ignoreHref: true } },
  ...["tr", "dt", "dd", "caption"].map((selector) => ({ selector, format: "block", options: line })),
  ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
  { selector: "sup", format: "raised" },
  { selector: "blockquote", format: "paragraph" },
  // An old price is often left in the page, struck through.
  ...["s", "del", "strike"].map((selector) => ({
    selector,
    format: "inlineSurround",
    options: { prefix: "~~", suffix: "~~" },
  })),
];

/** All the words of a page, with no markup between them that a quotation would have to copy. */
export function htmlText(html: string): PageText {
  const title = convert(/<title\b[^<>]*>([^<]*)/i.exec(html)?.[1] ?? "", { wordwrap: false });
  const text = convert(html, {
    wordwrap: false,
    selectors,
    formatters: { cell, raised },
    limits: { maxDepth: 500 },
  });
  return { title: title.trim(), text: text.replaceAll(/\n{3,}/g, "\n\n").trim() };
}
