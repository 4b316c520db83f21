import { expect, test } from "vitest";
import { exportTask } from "../../src/reports/export/export.js";
import { answer, report, testRun } from "../core/samples.js";
import { accept, approve, openWorld } from "../memory/world.js";

test("an export shows a failed check in words", async () => {
  const { start, store } = await openWorld();
  let checks = 0;
  const task = await start({
    result: ({ job }) =>
      job.kind === "check" && ++checks === 1 ? answer("check", report([testRun(["adds two"])])) : undefined,
  });
  await task.choose(approve, accept);
  const page = await exportTask(store, task.id);

  expect(page).toContain("1 failed: adds two");
  expect(page).not.toContain("[object Object]");
});
