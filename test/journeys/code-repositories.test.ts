import { cpSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { loadLibrary } from "../../src/jobs/prompts/library.js";
import { lacks, onPath } from "../support/needs.js";
import { git, temporaryRepository } from "../support/repository.js";
import { nodeAndGitOnly, projectRoot } from "../support/tiller.js";
import {
  coding,
  edit,
  finish,
  lacksNative,
  read,
  run,
  smallChange,
  startScripted,
  tap,
  use,
  write,
} from "./code-script.js";

const everywhere = (path: string, more: object = {}) => ({
  repositories: { app: { path, channels: ["*"], ...more } },
});

test("a task gets the repository that it names, else the only one, else asks, and never one that is not granted", async () => {
  const granted = (name: string, channel: string) => ({
    path: temporaryRepository({ [`${name}.js`]: "" }).remote,
    channels: [channel],
  });
  const repositories = {
    app: granted("app", "*"),
    billing: granted("billing", "#leads"),
    kit: granted("kit", "#partners"),
  };
  const { start, slack } = await startScripted({ config: { repositories } });
  const { general, private: leads, shared } = slack.channels;
  const plannedOn = async (task: Awaited<ReturnType<typeof start>>) => {
    await task.card("choose:approve");
    return task.call({ role: "navigator-plan" }).prompt.match(/\b(app|billing|kit)\.js/g);
  };

  expect(await plannedOn(await start(smallChange(), general))).toEqual(["app.js"]);
  expect(await plannedOn(await start(smallChange(), shared))).toEqual(["kit.js"]);
  expect(await plannedOn(await start(smallChange({ repository: "app" }), leads))).toEqual(["app.js"]);

  const asking = await start(smallChange(), leads);
  expect(textOf(await asking.card("billing"))).toContain("This channel can use app, billing.");
  await asking.click("billing");
  expect(await plannedOn(asking)).toEqual(["billing.js"]);

  for (const [repository, channel] of [
    ["billing", general],
    ["app", shared],
  ] as const) {
    const refused = await start(smallChange({ repository }), channel);
    expect(textOf(await refused.card("choose:retry"))).toContain(
      `"${repository}" is not available in this channel`,
    );
    expect(refused.roles()).toEqual(["navigator-intake"]);
    expect(refused.calls[0]!.prompt).not.toMatch(new RegExp(`\\b${repository}\\b`));
  }
});

test("where there is no native sandbox, work that needs it is refused before planning", async () => {
  const { remote } = temporaryRepository({ "app.js": "" });
  const config = {
    repositories: {
      app: { path: remote, checks: ["npm test"], channels: ["#leads"] },
      site: { path: remote, channels: ["#general"] },
    },
    actions: { deploy: { repository: "site", command: "true", approvers: ["U0TEAMMATE"] } },
  };
  const { start, slack } = await startScripted({ config, env: { PATH: nodeAndGitOnly() } });
  const inPython = await start(smallChange({ sandbox: "native" }));
  const withChecks = await start(smallChange(), slack.channels.private);
  const withAnAction = await start(smallChange({ actions: ["deploy"] }));
  for (const task of [inPython, withChecks, withAnAction]) {
    expect(textOf(await task.card("choose:retry"))).toMatch(
      /needs the native sandbox.*install bubblewrap socat ripgrep/,
    );
    expect(task.roles()).toEqual(["navigator-intake"]);
  }
});

describe.skipIf(lacksNative())("with the native sandbox", () => {
  test("a repository that cannot be cloned, and then a failing setup, are each named and can be retried", async () => {
    const { remote, commit } = temporaryRepository({
      "install.sh": "echo No such package: left-pad; exit 3",
    });
    renameSync(remote, `${remote}.moved`);
    const { start } = await startScripted({ config: everywhere(remote, { setup: "sh install.sh" }) });
    const task = await start(smallChange());

    expect(textOf(await task.card("choose:retry"))).toMatch(
      /app could not be fetched.*does not appear to be a git repository/,
    );
    renameSync(`${remote}.moved`, remote);
    await task.click("choose:retry");
    expect(textOf(await task.card("choose:retry"))).toMatch(
      /sh install\.sh.*exit status 3.*No such package: left-pad/,
    );
    commit({ "install.sh": "mkdir node_modules" });
    await task.click("choose:retry");
    await task.click("choose:approve");
    expect(await task.file(/\.patch$/)).toContain("b/added.js");
  });

  test.skipIf(lacks("Python", onPath("python3"), "apt-get install python3"))(
    "in Python, AGENTS.md reaches each role, and only a new failure is blamed on the change",
    async () => {
      const rule = "Round money with Decimal, never with floats.";
      const { remote, clone } = temporaryRepository({
        "AGENTS.md": `\uFEFF${rule}\r\n`,
        "prices.py": "def gross(net):\n    return net\n",
        "test_prices.py": `import unittest
from prices import gross
class Prices(unittest.TestCase):
    def test_zero(self): self.assertEqual(gross(0), 0)
    def test_known_fault(self): self.fail("Broken since last year")
`,
      });
      const { start } = await startScripted({
        config: everywhere(remote, { checks: ["python3 -m unittest"] }),
      });
      const task = await start({
        brief: { sandbox: "native" },
        steps: [coding("tax")],
        work: {
          tax: [
            [[edit("prices.py", "return net", "return net + 20"), finish]],
            [
              [
                edit("prices.py", "net + 20", "net * 6 / 5"),
                edit(
                  "test_prices.py",
                  "    def test_zero",
                  "    def test_tax(self): self.assertEqual(gross(10), 12)\n    def test_zero",
                ),
                finish,
              ],
            ],
          ],
        },
      });
      await task.click("choose:approve");
      const result = textOf(await task.card("choose:acceptAnyway"));

      for (const role of ["navigator-plan", "coder", "code-reviewer"])
        expect(task.call({ role }).prompt).toContain(rule);
      expect(task.call({ role: "navigator-plan" }).prompt).toMatch(
        /Failing before this task[^]*test_known_fault/,
      );
      expect(task.call({ role: "coder", round: 2 }).prompt).toMatch(/1 failed: [^;\n]*test_zero[^;\n]*\n/);
      expect(result).toContain("python3 -m unittest · 2 passed, 1 test already failing before this change");
      expect(result).toMatch(/Scripts, CI files or existing tests changed\n• test_prices\.py/);
      expect(await task.file(/^test-report\.md$/)).toContain("Fails only as it does on the untouched base");
      git(clone, ["apply"], await task.file(/\.patch$/));
      expect(git(clone, ["status", "--short"])).toBe("M prices.py\n M test_prices.py");
    },
  );

  test("in a repository of thousands of real files, every prompt stays under its role's cap", {
    timeout: 300_000,
  }, async () => {
    const source = join(projectRoot, "node_modules/@anthropic-ai/sdk");
    const { remote, clone } = temporaryRepository({}, (to) => cpSync(source, to, { recursive: true }));
    const paths = git(clone, ["ls-files"]).split("\n");
    const size = (path: string) => statSync(join(clone, path)).size;
    const largest = paths.toSorted((a, b) => size(b) - size(a)).slice(0, 8);
    expect(paths.length).toBeGreaterThan(2000);
    const { start } = await startScripted({
      config: everywhere(remote),
    });
    const added = `import test from "node:test";\ntest("it loads", () => import("./version.mjs"));\n`;
    const task = await start({
      steps: [coding("change", { inputs: largest })],
      work: {
        change: [
          [
            [
              use("list", { path: "" }),
              use("search", { pattern: "export", path: "" }),
              read(largest[0]!),
              run("find . -type f"),
            ],
            [
              write("added.test.mjs", added),
              run(`${tap} added.test.mjs && sed -i '1i // Edited' ${largest.join(" ")}`),
              use("diff", { path: "" }),
              finish,
            ],
          ],
        ],
      },
    });
    await task.click("choose:approve");
    await task.card("choose:acceptAnyway");
    git(clone, ["apply"], await task.file(/\.patch$/));
    expect(git(clone, ["status", "--short"]).split("\n")).toHaveLength(largest.length + 1);

    const { roles } = loadLibrary([join(projectRoot, "prompts")]);
    const shares = task.calls.map(({ label, system, prompt, turns }) => {
      const results = turns.flatMap((turn) => (turn.from === "tools" ? turn.results : []));
      const bytes = Buffer.byteLength(system + prompt + results.map(({ output }) => output).join(""));
      return bytes / 3 / roles.get(label!.role)!.inputTokens;
    });
    expect(Math.max(...shares)).toBeLessThanOrEqual(1);
    // Whole, the step's inputs alone would not have fitted.
    expect(largest.reduce((sum, path) => sum + size(path), 0) / 3).toBeGreaterThan(
      roles.get("coder")!.inputTokens,
    );
  });
});
