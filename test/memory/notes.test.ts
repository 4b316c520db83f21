import { expect, test } from "vitest";
import { Constraint } from "../../src/core/thread/constraints.js";
import { noteOfConstraint } from "../../src/memory/notes.js";

const noteOf = (rest: object) =>
  noteOfConstraint(
    Constraint.parse({ source: "answer", about: "Which list?", text: "Last year's", by: "U1", ...rest }),
  );

test.each(["No", "Last year's", "The files are shared with HR", "已上传的名单为准"])(
  "%s is a decision",
  (text) => {
    expect(noteOf({ text })?.body).toBe(`Which list? → ${text}`);
  },
);

test.each([
  { text: "uploaded" },
  { text: "The file has been uploaded." },
  { text: "已上传" },
  { attached: true },
  { advisory: true },
  { source: "assumption" },
])("%o leaves no lesson", (rest) => {
  expect(noteOf(rest)).toBeNull();
});
