import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBare, tryGit } from "../../src/workspace/git/git.js";
import { temporaryFolder } from "../support/store.js";

test("a repository's cache is usable after a crash cut its making short", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "HEAD"), "");
  await makeBare(folder);
  expect(await tryGit(folder, ["rev-parse", "--git-dir"])).toMatchObject({ exitCode: 0, stderr: "" });
});
