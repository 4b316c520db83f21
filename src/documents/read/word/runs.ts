import { hex } from "dingbat-to-unicode";
import { child, type Element, find, isOn, valueOf } from "../office/xml.js";
import type { Styles } from "./styles.js";

/** In half-points. Less than this only evens out a line, as in a file that was converted from PDF. */
const leastRaised = 6;

/** Formatting that changes what words mean, as the marks that go around them. */
export function marksOf(run: Element, styles: Styles): [before: string, after: string] {
  // The first of a name counts, so the run's own properties go before those of its character style.
  const owners = [run, ...styles.chain(valueOf(run, "rPr", "rStyle"))];
  const properties = { ...run, children: owners.flatMap((owner) => child(owner, "rPr")?.children ?? []) };
  if (isOn(properties, "vanish")) return ["[Hidden text: ", "]"];
  if (isOn(properties, "strike") || isOn(properties, "dstrike")) return ["~~", "~~"];
  if (find(run, "t").length === 0) return ["", ""];
  const isRaised = Number(valueOf(properties, "position")) >= leastRaised;
  if (isRaised || valueOf(properties, "vertAlign") === "superscript") return ["^(", ")"];
  if (valueOf(properties, "vertAlign") === "subscript") return ["_(", ")"];
  return isOn(run, "rPr", "b") ? ["**", "**"] : ["", ""];
}

const changes: Record<string, string> = {
  ins: "inserted",
  del: "deleted",
  moveFrom: "moved away",
  moveTo: "moved here",
};

/** Such as "inserted by Ann". Undefined for an element that is no tracked change. */
export function changeOf({ name, attributes }: Element): string | undefined {
  return Object.hasOwn(changes, name) ? `${changes[name]} by ${attributes.author || "someone"}` : undefined;
}

export interface Piece {
  text: string;
  marks: [before: string, after: string];
}

/** Word splits a phrase into runs at random, so neighbours with the same marks share one pair. */
export function joinPieces(pieces: Piece[]): string {
  const joined: Piece[] = [];
  for (const piece of pieces.filter(({ text }) => text !== "")) {
    const last = joined.at(-1);
    if (last?.marks[0] === piece.marks[0]) last.text += piece.text;
    else joined.push({ ...piece });
  }
  return joined
    .map(({ text, marks: [before, after] }) => {
      const words = text.trim();
      return words && before ? text.replace(words, () => before + words + after) : text;
    })
    .join("");
}

/** A character of Symbol or Wingdings, such as a ticked box. */
export function symbolText({ attributes: { font = "", char = "" } }: Element): string {
  const known = hex(font, char) ?? hex(font, char.replace(/^F0/i, ""));
  return known?.string ?? String.fromCodePoint(Number.parseInt(char, 16) || 0xfffd);
}

/** The state of an older check box or list, which Word keeps beside the text and not in it. */
export function formFieldText(field: Element): string {
  const box = child(field, "checkBox");
  if (box) return isOn(box, child(box, "checked") ? "checked" : "default") ? "☒" : "☐";
  const list = child(field, "ddList");
  const chosen = Number(valueOf(list, "result") ?? valueOf(list, "default") ?? 0);
  return find(list, "listEntry")[chosen]?.attributes.val ?? "";
}
