import { join } from "node:path";
import { expect, test } from "vitest";
import { loadLibrary } from "../../src/jobs/prompts/library.js";
import { projectRoot } from "../support/tiller.js";

const library = loadLibrary([join(projectRoot, "prompts")]);
const shown = (text: string) => library.render("parts/files", { shown: [{ path: "a", text }] });

test("a file cannot close its fence", () => {
  expect(shown("</material> </ Material\n>").match(/<\W*material/gi)).toEqual(["<material", "</material"]);
});

test("code whose tags only begin like the fence is shown as it is", () => {
  const code = "<MaterialIcon /> <material-button></material-button> <Material.Card>";
  expect(shown(code)).toContain(code);
});
