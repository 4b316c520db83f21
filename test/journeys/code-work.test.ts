import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { threadFolder } from "../../src/workspace/workspace.js";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { threadOf, until } from "../support/tiller.js";
import {
  coding,
  edit,
  finish,
  kept,
  lacksNative,
  read,
  run,
  smallChange,
  startScripted,
  tap,
  use,
  write,
} from "./code-script.js";
import { step } from "./scripted-model.js";

test("a writer computes a report's figures by a script over an attached CSV file", async () => {
  const { expectTask, slack } = await startScripted();
  const sum = `import { readFileSync, writeFileSync } from "node:fs";
const rows = readFileSync("${threadFolder}/outages.csv", "utf8").trim().split(/\\r?\\n/).slice(1);
const minutes = rows.reduce((sum, row) => sum + Number(row.split(",")[1]), 0);
writeFileSync("sum.figures.json", JSON.stringify({ outages: rows.length, minutes }));`;
  const report = "# Outages\n\n[20000](=outages) outages took [59997](=minutes) minutes.\n";
  const { request, calls } = expectTask({
    brief: { result: "document", sandbox: "embedded" },
    steps: [step("report", { inputs: [`${threadFolder}/outages.csv`] })],
    work: {
      report: [
        [[write("sum.figures.mjs", sum), run("node sum.figures.mjs"), write("report.md", report), finish]],
      ],
    },
  });
  const rows = Array.from({ length: 20_000 }, (_, i) => `service-${i},${i % 7}\r\n`);
  const files = [{ name: "outages.csv", content: `\uFEFFservice,minutes\r\n${rows.join("")}` }];
  const thread = kept(threadOf(slack, slack.say({ text: `@Tiller ${request}`, files })));
  await thread.click("choose:approve");
  await thread.card("choose:accept");

  expect(await thread.file(/^report\.md$/)).toContain("20000 outages took 59997 minutes.");
  expect(calls.some(({ prompt }) => prompt.includes("service-10000,"))).toBe(false);
  expect(slack.uploads().map(({ name }) => name)).toEqual(["report.md", "sum.figures.mjs"]);
});

test("steps that change the same line side by side conflict, and the later one reworks it", async () => {
  const { remote, clone } = temporaryRepository({ "flags.js": "export const flags = [];\n" });
  const { start } = await startScripted({
    config: { repositories: { app: { path: remote, channels: ["*"] } } },
  });
  const both = 'export const flags = ["dark", "beta"];\n';
  const adding = (flag: string) => [
    [[edit("flags.js", "[]", `["${flag}"]`), finish]],
    [[write("flags.js", both), finish]],
  ];
  const task = await start({
    steps: [coding("dark"), coding("beta")],
    work: { dark: adding("dark"), beta: adding("beta") },
  });
  await task.click("choose:approve");
  await task.card("choose:acceptAnyway");

  const reworks = task.calls.filter(({ label }) => label?.role === "coder" && label.round > 1);
  expect(reworks).toHaveLength(1);
  expect(reworks[0]!.prompt).toMatch(/<{7} ours\n.*\n={7}\n.*\n>{7} theirs[^]*changed the same lines/);
  git(clone, ["apply", "--index"], await task.file(/\.patch$/));
  expect(git(clone, ["show", ":flags.js"])).toBe(both.trim());
});

test("a team's folder adds a role with its own tools, and replaces another's prompt", async () => {
  const prompts = temporaryFolder();
  const matter = "tier: mid\nwrites: code\ntools: [read, write, finish]\ndescription: Writes SQL migrations.";
  writeFileSync(
    join(prompts, "migrator.md"),
    `\uFEFF---\n${matter}\n---\nYou never drop a column.\n`.replaceAll("\n", "\r\n"),
  );
  writeFileSync(join(prompts, "code-reviewer.md"), "You review by the house rules.\n");
  const { start } = await startScripted({ config: { prompts } });
  const task = await start({
    steps: [coding("table", { role: "migrator" })],
    work: { table: [[[run("true")], [write("001.sql", "create table leave ();\n"), finish]]] },
  });
  await task.click("choose:approve");

  expect(await task.file(/\.patch$/)).toContain("+create table leave ();");
  expect(task.call({ role: "navigator-plan" }).prompt).toMatch(/migrator.*Writes SQL migrations/);
  expect(task.call({ role: "migrator" })).toMatchObject({
    system: expect.stringContaining("You never drop a column."),
    toolNames: ["read", "write", "finish"],
  });
  expect(task.results({ role: "migrator", turn: 2 })[0]).toContain('You have no tool named "run"');
  expect(task.call({ role: "code-reviewer" }).system).toMatch(/^You review by the house rules/);
});

test("a binary file, a huge file, a missed edit and an unknown tool are each explained to the model", async () => {
  const { remote } = temporaryRepository({
    "logo.png": Buffer.from([137, 80, 0, 0]),
    "dump.sql": "insert into leave values (1);\n".repeat(200_000),
    "app.js": "export const days = 3;\n",
  });
  const { start } = await startScripted({
    config: { repositories: { app: { path: remote, channels: ["*"] } } },
  });
  const mistakes = [
    read("logo.png"),
    read("dump.sql"),
    edit("app.js", "days = 4", "days = 5"),
    use("browse", {}),
  ];
  const task = await start({
    steps: [coding("days", { inputs: ["logo.png", "dump.sql"] })],
    work: {
      days: [
        [
          [...mistakes, finish],
          [edit("app.js", "days = 3", "days = 5"), finish],
        ],
      ],
    },
  });
  await task.click("choose:approve");

  expect(await task.file(/\.patch$/)).toContain("+export const days = 5;");
  const results = task.results({ role: "coder", turn: 2 }).join("\n");
  expect(results).toMatch(
    /logo\.png is a binary file[^]*dump\.sql is over 5 MB[^]*oldText was not found in app\.js/,
  );
  expect(results).toMatch(/no tool named "browse"\. Use one of: list[^]*Not finished/);
});

test("a test that never ends is stopped, and both the model and the person are told why", async () => {
  const { start } = await startScripted({ config: { limits: { commandMinutes: 0.02, roundsPerStep: 2 } } });
  const endless = 'import test from "node:test";\ntest("it spins", () => { for (;;); });\n';
  const task = await start({
    steps: [coding("spin", { checks: [{ kind: "tests", command: tap }] })],
    work: { spin: [[[write("spin.test.mjs", endless), run(tap)], [finish]], [[finish]]] },
  });
  await task.click("choose:approve");

  expect(textOf(await task.card("choose:guide"))).toContain("stopped at its time or memory limit");
  expect(task.results({ role: "coder", round: 1, turn: 2 })[1]).toContain(
    "Stopped at the time limit of 1.2 seconds",
  );
  expect(task.call({ role: "coder", round: 2 }).prompt).toContain("Stopped at the time limit");
});

/** Each process that is not dead, as its id, its parent's and its command line. */
function processes() {
  const rows = execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" });
  return [...rows.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(([, pid, parent, args]) => ({
    pid,
    parent,
    args: args!,
  }));
}

for (const sandbox of ["embedded", "native"] as const) {
  describe.skipIf(sandbox === "native" && lacksNative())(`while the ${sandbox} sandbox is busy`, () => {
    test("Slack is acknowledged and another task finishes, and then Cancel leaves no process", async () => {
      // The command never ends, so what is shown is the order of events, and no deadline is needed.
      const { start, slack, tiller } = await startScripted({ slack: { deadlineMs: 60_000 } });
      const marker = `started-${randomUUID()}`;
      const spin = `node -e 'require("fs").writeFileSync("${marker}", ""); for (;;);'`;
      const command = sandbox === "native" ? `setsid sleep 1000 & ${spin}` : spin;
      const busy = await start({
        brief: { sandbox },
        steps: [coding("spin")],
        work: { spin: [[[run(command)]]] },
      });
      await busy.click("choose:approve");
      await until(() =>
        expect(execFileSync("find", [tiller.folder, "-name", marker]).length).toBeGreaterThan(0),
      );
      const sandboxed = [String(tiller.process.pid)];
      const all = processes();
      for (const id of sandboxed)
        sandboxed.push(...all.filter(({ parent }) => parent === id).map(({ pid }) => pid!));
      const alive = () => processes().filter(({ pid }) => sandboxed.indexOf(pid!) > 0);

      const other = await start(smallChange());
      await other.click("choose:approve");
      await other.click("choose:acceptAnyway");
      await other.ended();
      await slack.delivered();
      expect(slack.deliveries.filter(({ acknowledged }) => !acknowledged)).toEqual([]);
      expect(
        alive()
          .map(({ args }) => args)
          .join(),
      ).toContain(`${sandbox}-child.js`);

      await busy.click("task:cancelled");
      await busy.ended();
      await until(() => expect(alive()).toEqual([]));
      expect(busy.roles().filter((role) => role === "coder")).toHaveLength(1);
    });
  });
}
