import { expect } from "vitest";
import { say, type Text } from "../../src/text/sentence.js";

/** Matches a text by what it says in English. */
export function saying(words: RegExp | string): Text {
  return expect.toSatisfy(
    (text: Text) => (typeof words === "string" ? say(text) === words : words.test(say(text))),
    `says ${words}`,
  );
}
