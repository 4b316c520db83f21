import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { temporaryRepository } from "../support/repository.js";
import { example, projectRoot, startTiller, unpaced } from "../support/tiller.js";

const files = join(projectRoot, "examples/leave-approval/repository");
const { request } = example("leave-question");
const granted = (path: string) => ({ path, channels: ["*"], sandbox: "embedded" });

test("a question about the repository that it names is answered with no click, and its sources are found", async () => {
  const { remote } = temporaryRepository({}, (clone) => cpSync(files, clone, { recursive: true }));
  const repositories = {
    billing: granted(temporaryRepository({ "a.js": "" }).remote),
    "leave-app": granted(remote),
  };
  const tiller = await startTiller({ env: unpaced, config: { repositories } });
  const thread = await tiller.command(request);
  expect(textOf(await thread.card("choose:redo"))).toMatch(
    /RangeError.*\[1\] src\/leave-book\.js:9.*\[2\] test\/leave-book\.test\.js:11/s,
  );
});
