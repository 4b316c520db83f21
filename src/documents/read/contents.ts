import type { Text } from "../../text/sentence.js";

/** A sheet as data: CSV with commas, the header first, ISO dates and plain numbers. */
export interface Table {
  name: string;
  csv: string;
  /** For models: the table's size, and whatever was moved, converted or left doubtful. */
  about: string;
}

export interface Contents {
  text: string;
  tables: Table[];
  /** For the thread: what was assumed, and what was not read. */
  notices: Text[];
}

/** Thrown by a reader that knows why it cannot go on. Any other error means a damaged file. */
export class Refused extends Error {
  readonly reason: Text;

  constructor(reason: Text) {
    super("The file was refused.");
    this.reason = reason;
  }
}
