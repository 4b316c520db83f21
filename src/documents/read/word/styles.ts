import { child, type Element, find, valueOf } from "../office/xml.js";

const maxAncestors = 20;

/** A Word file's styles, which is where most headings get their level and their numbering. */
export class Styles {
  readonly #byId: Map<string | undefined, Element>;

  constructor(root: Element | undefined) {
    this.#byId = new Map(find(root, "style").map((style) => [style.attributes.styleId, style]));
  }

  /** A style, then those that it is based on. */
  chain(id: string | undefined): Element[] {
    const styles: Element[] = [];
    let style = id === undefined ? undefined : this.#byId.get(id);
    for (; style && styles.length < maxAncestors; style = this.#byId.get(valueOf(style, "basedOn") ?? "")) {
      styles.push(style);
    }
    return styles;
  }

  /** A paragraph's own value for a property, or else its styles'. */
  property(paragraph: Element, ...path: string[]): string | undefined {
    return [paragraph, ...this.chain(valueOf(paragraph, "pPr", "pStyle"))]
      .map((owner) => valueOf(child(owner, "pPr"), ...path))
      .find((value) => value !== undefined);
  }

  /** From 1, or 0 for body text. */
  headingLevel(paragraph: Element): number {
    const outline = this.property(paragraph, "outlineLvl");
    if (outline !== undefined) return Number(outline) < 9 ? Number(outline) + 1 : 0;
    const id = valueOf(paragraph, "pPr", "pStyle");
    const name = valueOf(this.chain(id)[0], "name") ?? id ?? "";
    return /^title$/i.test(name) ? 1 : Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? 0);
  }
}
