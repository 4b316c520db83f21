import { sentence, type Text } from "../../text/sentence.js";

const marks = {
  pictures: "Picture",
  objects: "Embedded object",
  charts: "Chart",
  pages: "Page with no text, such as a scan,",
  passages: "Text in an undecodable font",
};

export type Gap = keyof typeof marks;

/** The parts of one file that could not be read. Each is marked in the text and counted for the thread. */
export class Gaps {
  readonly #counts: Record<Gap, number> = { pictures: 0, objects: 0, charts: 0, pages: 0, passages: 0 };

  /** Gives the mark to put at the part's place. `description` is its alternative text, if it has any. */
  mark(gap: Gap, description = ""): string {
    this.#counts[gap]++;
    const described = description.replaceAll(/\s+/g, " ").trim();
    return `[${marks[gap]} not read${described && `: ${described}`}]`;
  }

  notices(): Text[] {
    return Object.values(this.#counts).some(Boolean) ? [sentence("files.partsNotRead", this.#counts)] : [];
  }
}
