import type { Text } from "../../text/sentence.js";

/** Thrown by a renderer that knows what is wrong with its input. The worker is told, and mends it. */
export class Unrenderable extends Error {
  readonly reason: Text;

  constructor(reason: Text) {
    super("The file cannot be rendered.");
    this.reason = reason;
  }
}
