import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { run } from "../support/commands.js";
import { startHelpDesk } from "../support/help-desk.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";

test("doctor lists each connection's tools by whether they need approval, and calls none", async () => {
  const desk = await startHelpDesk();
  onTestFinished(desk.close);
  const connections = {
    desk: { ...desk.settings, readOnly: ["get_ticket", "get_tiket"] },
    local: { command: "node", args: [join(projectRoot, "examples/ticket/server.mjs")] },
    refused: { ...desk.settings, headers: { Authorization: "Bearer ${WRONG}" } },
    unset: { command: "node", env: { KEY: "${ABSENT}" } },
  };
  const folder = temporaryFolder();
  writeFileSync(join(folder, "tiller.yml"), stringify({ connections }));
  const { code, stdout, stderr } = await run(["doctor"], { ...desk.env, WRONG: "dummy-mistaken" }, folder);

  for (const line of [
    /^ok +desk .*without asking: get_ticket\./m,
    /^ok +desk .*needs approval: add_comment\./m,
    /^note +desk .*does not have: get_tiket\./m,
    /^ok +local .*needs approval: get_ticket, add_comment\./m,
    /^note +local .*connections\.local\.channels/m,
    /^fail +refused .*401/im,
    /^fail +unset .*ABSENT/im,
  ])
    expect(stdout).toMatch(line);
  expect(stdout + stderr).not.toContain("dummy-mistaken");
  expect([code, desk.comments]).toEqual([1, []]);
});
