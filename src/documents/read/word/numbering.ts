import { child, type Element, find, isOn, valueOf } from "../office/xml.js";
import { numeral } from "./numerals.js";
import type { Styles } from "./styles.js";

interface List {
  /** Lists that share a definition share its counters. */
  definition: Element;
  levels: (Element | undefined)[];
  /** Each is used up by the list's first item at that level. */
  restarts: Map<number, number>;
}

const levelNumbers = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Word saves no list numbers. They are counted here, so paragraphs must come in their order. */
export class Numbering {
  readonly #root: Element | undefined;
  readonly #styles: Styles;
  readonly #lists = new Map<string, List | undefined>();
  readonly #counters = new Map<Element, (number | undefined)[]>();

  constructor(root: Element | undefined, styles: Styles) {
    this.#root = root;
    this.#styles = styles;
  }

  /** Counts the paragraph, and gives its number or bullet. Null if it is in no list. */
  next(paragraph: Element): { label: string; depth: number } | null {
    const list = this.#list(this.#styles.property(paragraph, "numPr", "numId") ?? "0");
    if (!list) return null;
    const depth = this.#depthOf(paragraph, list);
    const level = list.levels[depth];
    if (!level) return null;

    const counters = this.#counters.get(list.definition) ?? [];
    this.#counters.set(list.definition, counters);
    const startOf = (at: number): number => Number(valueOf(list.levels[at], "start") ?? 0);
    for (const above of levelNumbers.slice(0, depth)) counters[above] ??= startOf(above);
    counters[depth] = list.restarts.get(depth) ?? (counters[depth] ?? startOf(depth) - 1) + 1;
    list.restarts.delete(depth);
    for (const below of levelNumbers.slice(depth + 1)) {
      if (depth < Number(valueOf(list.levels[below], "lvlRestart") ?? below)) counters[below] = undefined;
    }

    if (formatOf(level) === "bullet") return { label: "-", depth };
    const label = (valueOf(level, "lvlText") ?? "").replaceAll(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = formatOf(list.levels[at]);
      const isPlain = isOn(level, "isLgl") && format !== "decimalZero";
      return numeral(counters[at] ?? startOf(at), isPlain ? "decimal" : format);
    });
    return { label, depth };
  }

  #depthOf(paragraph: Element, { levels }: List): number {
    const style = valueOf(paragraph, "pPr", "pStyle");
    const linked = levels.findIndex((level) => style !== undefined && valueOf(level, "pStyle") === style);
    const inherited = linked >= 0 ? linked : this.#styles.property(paragraph, "numPr", "ilvl");
    return Number(valueOf(paragraph, "pPr", "numPr", "ilvl") ?? inherited ?? 0);
  }

  #list(id: string): List | undefined {
    if (!this.#lists.has(id)) this.#lists.set(id, this.#readList(id));
    return this.#lists.get(id);
  }

  #readList(id: string): List | undefined {
    const instance = this.#root?.children.find(
      ({ name, attributes }) => name === "num" && attributes.numId === id,
    );
    const definitions = find(this.#root, "abstractNum");
    const named = definitions.find(
      (each) => each.attributes.abstractNumId === valueOf(instance, "abstractNumId"),
    );
    // A list style keeps its levels in another definition.
    const link = valueOf(named, "numStyleLink");
    const definition = definitions.find((each) => link && valueOf(each, "styleLink") === link) ?? named;
    if (!instance || !definition) return undefined;
    const at = (parent: Element, name: string, depth: number): Element | undefined =>
      find(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);
    const restarts = new Map<number, number>();
    const levels = levelNumbers.map((depth) => {
      const override = at(instance, "lvlOverride", depth);
      const start = valueOf(override, "startOverride");
      if (start !== undefined) restarts.set(depth, Number(start));
      return child(override, "lvl") ?? at(definition, "lvl", depth);
    });
    return { definition, levels, restarts };
  }
}

function formatOf(level: Element | undefined): string {
  return find(level, "numFmt")[0]?.attributes.val ?? "decimal";
}
