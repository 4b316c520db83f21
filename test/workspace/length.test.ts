import fc from "fast-check";
import { expect, it } from "vitest";
import { measure } from "../../src/workspace/checks/length.js";

const pieces = [
  " ",
  " ",
  "\n",
  "\t",
  "a",
  "Zb",
  "7",
  ".",
  ",",
  ":",
  "'",
  "_",
  "é",
  "\u0301",
  "\u200d",
  "我们",
  "👍",
  "ก",
];

it("counts words as segmenting the whole text does, although it skips the plain ones", async () => {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" }),
      async (text) => {
        const words = [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike);
        expect(await measure(text, "words")).toBe(words.length);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});
