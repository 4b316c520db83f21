import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { saying } from "../support/text.js";
import { RepositorySettings } from "../../src/workspace/settings.js";
import { lacks, onPath } from "../support/needs.js";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { edit, lacksNative, remove, replica, run, signal, startTask, write } from "../workspace/task.js";

const noNative = await lacksNative();
const noPython = lacks("Python", onPath("python3"), "apt-get install python3");
const fault = (text: RegExp) => ({ fault: { kind: "lasting", cause: saying(text) } });

describe("settings", () => {
  it.each([
    "https://github.com/acme/app.js",
    "https://github.com/acme/app.js.git",
    "git@github.com:acme/app.js.git",
  ])("find the GitHub repository in %s", (url) =>
    expect(RepositorySettings.parse({ url, channels: [] }).github).toBe("acme/app.js"),
  );

  it.each([
    [{}, "either url or path"],
    [{ url: "a", path: "b" }, "either url or path"],
    [{ url: "https://dummy@example.invalid/a" }, "credentials"],
    [{ path: "a", base: "--force" }, "name of a branch"],
    [{ path: "a", check: [] }, "Unrecognized key"],
  ])("refuse %j", (settings, message) => {
    expect(() => RepositorySettings.parse({ ...settings, channels: [] })).toThrow(message);
  });
});

describe("prepare", () => {
  it("pins the default branch, also for tasks that start together, and reads AGENTS.md", async () => {
    const { remote, clone, commit } = temporaryRepository({ "RULES.md": "Use tabs." }, (folder) =>
      symlinkSync("RULES.md", join(folder, "AGENTS.md")),
    );
    git(clone, ["switch", "--create", "trunk"]);
    const head = commit({ "src/a.js": "" });
    git(remote, ["symbolic-ref", "HEAD", "refs/heads/trunk"]);
    const workspaces = await replica({ repository: { path: remote } });
    const prepared = await Promise.all([1, 2, 3].map(() => workspaces.prepare("app", "embedded", signal)));
    const survey = { layout: "AGENTS.md\nRULES.md\nsrc/a.js", instructions: "Use tabs." };
    expect(prepared).toMatchObject(Array(3).fill({ commit: head, survey }));
  });

  it("names the cause when a repository cannot be had", async () => {
    const { remote } = temporaryRepository({});
    const missing = { path: join(temporaryFolder(), "none") };
    await expect(startTask({ repository: missing })).rejects.toMatchObject(
      fault(/not appear to be a git.*repositories\.app/),
    );
    await expect(startTask({ repository: { path: remote, base: "dev" } })).rejects.toMatchObject(
      fault(/refs\/heads\/dev/),
    );
    await expect((await replica()).prepare("app", "native", signal)).rejects.toMatchObject(
      fault(/no repository named app/),
    );
  });
});

describe.skipIf(noNative)("setup", () => {
  const setup = "grep -v broken deps.lock && mkdir node_modules && echo $RANDOM$RANDOM > node_modules/id";
  const installed = { checks: [{ kind: "command" as const, command: "cat node_modules/id" }] };

  it("is reused until a lockfile changes, and no command's tampering reaches a check or another task", async () => {
    const { remote, commit } = temporaryRepository({ "deps.lock": "1\n", ".gitignore": "dist\n" });
    const task = await startTask({ repository: { path: remote, setup } });
    const id = async () => (await task.check(installed)).runs[0].output;
    const first = await id();
    await task.batch([run("echo tampered | tee dist node_modules/id ../../setup-*/work/node_modules/id")]);
    const [check] = (
      await task.check({ checks: [{ kind: "command", command: "echo 0 > node_modules/id; test ! -e dist" }] })
    ).runs;
    expect(check.exitCode).toBe(0);
    expect(await id()).toBe(first);
    task.workspace.taskId = "T2";
    expect((await task.call(run("cat node_modules/id"))).output).toContain(first);

    task.workspace.base = { repository: "app", commit: commit({ "a.js": "" }) };
    expect(await id()).toBe(first);
    await task.batch([write("deps.lock", "2\n")]);
    expect(await id()).not.toBe(first);
  });

  it("is run again for another commit if it built something from the sources", async () => {
    const { remote, commit } = temporaryRepository({ "deps.lock": "1\n", source: "old" });
    const task = await startTask({ repository: { path: remote, setup: "cp source built" } });
    task.workspace.base = { repository: "app", commit: commit({ source: "new" }) };
    expect((await task.call(run("cat built"))).output).toBe("new\n[Exit status 0]");
  });

  it.each(["requirements/dev.txt", "dev-requirements.txt", "gradle/libs.versions.toml"])(
    "is run again when %s changes",
    async (path) => {
      const { remote } = temporaryRepository({ "deps.lock": "1\n", [path]: "old" });
      const repository = { path: remote, setup: `mkdir .venv && cp ${path} .venv/installed` };
      const task = await startTask({ repository, sandbox: "embedded" });
      const { results } = await task.batch([write(path, "new"), run("cat .venv/installed")]);
      expect(results[1].output).toMatch(/^new/);
    },
  );

  it.skipIf(noPython)("gives a Python environment that imports the changed sources", async () => {
    // What `pip install -e .` and `uv sync` leave: a path file and a script, both with absolute paths.
    const editable = `python3 -m venv --without-pip .venv
      echo $PWD/src > $(echo .venv/lib/*/site-packages)/app.pth
      printf '#!%s\\nimport app\\n' $PWD/.venv/bin/python > .venv/bin/app && chmod +x .venv/bin/app`;
    const { remote } = temporaryRepository({ "src/app.py": "print('old')\n" });
    const task = await startTask({ repository: { path: remote, setup: editable } });
    await task.batch([edit("src/app.py", "old", "new")]);
    const { runs } = await task.check({ checks: [{ kind: "command", command: ".venv/bin/app" }] });
    expect(runs).toMatchObject([{ output: "new\n", onBase: { exitCode: 0 } }]);
  });

  it("refuses a Python package that is installed as a copy of the base", async () => {
    const installing = (info: string) => ({
      path: temporaryRepository({}).remote,
      setup: `mkdir app-1.0.dist-info; echo '{"dir_info": ${info}, "url": "file://'$PWD'"}' > app-1.0.dist-info/direct_url.json`,
    });
    await expect(startTask({ repository: installing("{}") })).rejects.toMatchObject(
      fault(/a copy of app-1.0, .*pip install -e/),
    );
    await expect(startTask({ repository: installing('{"editable": true}') })).resolves.toBeDefined();
  });

  it.each([
    ["a file: dependency", "file:lib", "npm install --install-links --offline --no-audit --no-package-lock"],
    [
      "an injected package of pnpm",
      "workspace:*",
      "to=.pnpm/lib@file+lib/node_modules; mkdir -p node_modules/$to; cp -r lib node_modules/$to; ln -s $to/lib node_modules",
    ],
  ])("keeps its copy of %s the same as the sources", async (_kind, lib, install) => {
    const { remote, commit } = temporaryRepository({
      "package.json": JSON.stringify({ dependencies: { lib } }),
      "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
      "lib/a.js": "base\n",
      "lib/b.js": "removed\n",
    });
    const task = await startTask({ repository: { path: remote, setup: install } });
    const command = "cat $(find node_modules/lib/ -name '*.js' | sort)";
    const seen = async () => (await task.check({ checks: [{ kind: "command", command }] })).runs[0].output;
    await task.batch([write("lib/a.js", "changed\n"), remove("lib/b.js"), write("lib/c/d.js", "added\n")]);
    expect(await seen()).toBe("changed\nadded\n");
    expect((await task.call(run(command))).output).toBe("changed\nadded\n[Exit status 0]");
    expect(await task.changes()).toHaveLength(3);
    task.tree = null;
    expect(await seen()).toBe("base\nremoved\n");
    const later = commit({ "lib/a.js": "later\n" });
    await task.workspaces.prepare("app", "native", signal);
    task.workspace.base = { repository: "app", commit: later };
    expect(await seen()).toBe("later\nremoved\n");
  });

  it("withholds the JavaScript that it built, so a test of it cannot pass on a broken change", async () => {
    const scripts = {
      prepare: "mkdir -p dist && cp src/* dist && touch dist/index.d.ts tsconfig.tsbuildinfo",
      test: "node dist/index.js",
    };
    const { remote } = temporaryRepository({
      "package.json": JSON.stringify({ scripts }),
      "src/index.js": "require('./a.js');\n",
      "src/a.js": "",
    });
    const downloads = "mkdir vendor .tools; touch vendor/a.js .tools/a.js";
    const task = await startTask({
      repository: { path: remote, setup: `npm install --offline --no-audit --no-package-lock; ${downloads}` },
    });
    const exitOf = async (command) =>
      (await task.check({ checks: [{ kind: "command", command }] })).runs[0].exitCode;
    expect(await exitOf("npm run prepare && npm test")).toBe(0);
    expect(await exitOf("ls vendor/a.js .tools/a.js && ! ls dist && ! ls *.tsbuildinfo")).toBe(0);
    await task.batch([remove("src/a.js")]);
    expect(await exitOf("npm test")).toBe(1);
    expect(await exitOf("npm run prepare && npm test")).toBe(1);
  });

  it("withholds it from a copied package too", async () => {
    const { remote } = temporaryRepository({
      "package.json": '{"dependencies": {"lib": "file:lib"}}',
      "lib/package.json": '{"name": "lib"}',
    });
    const setup = "mkdir node_modules lib/dist; touch lib/dist/a.js; cp -r lib node_modules";
    const task = await startTask({ repository: { path: remote, setup } });
    expect((await task.call(run("ls node_modules/lib"))).output).toBe("package.json\n[Exit status 0]");
  });

  it("withholds a library that it built for as long as its sources are changed", async () => {
    const { remote } = temporaryRepository({ "pkg/fast.c": "base\n", "pkg/slow.py": "" });
    const task = await startTask({ repository: { path: remote, setup: "cp pkg/fast.c pkg/fast.so" } });
    const command = "cat pkg/fast.so";
    const seen = async () => (await task.check({ checks: [{ kind: "command", command }] })).runs[0].output;
    await task.batch([write("pkg/slow.py", "changed\n")]);
    expect(await seen()).toBe("base\n");
    await task.batch([write("pkg/fast.c", "changed\n")]);
    expect(await seen()).toMatch(/No such file/);
    task.tree = null;
    expect(await seen()).toBe("base\n");
  });

  it("leaves a published version of the repository's own package alone", async () => {
    const { remote } = temporaryRepository({
      "lib/package.json": '{"name": "lib"}',
      "lib/a.js": "published\n",
    });
    const repository = { path: remote, setup: "mkdir node_modules; cp -r lib node_modules" };
    const task = await startTask({ repository });
    const { results } = await task.batch([write("lib/a.js", "changed\n"), run("cat node_modules/lib/a.js")]);
    expect(results[1].output).toMatch(/^published/);
  });

  it("looks up to date to a Makefile", async () => {
    const task = await startTask({
      repository: { path: temporaryRepository({ "deps.lock": "1\n" }).remote, setup },
    });
    expect(await task.call(run("test node_modules -nt deps.lock"))).toMatchObject({ failed: false });
  });

  it("leaves nothing of the base in a copy whose tree removed it", async () => {
    const { remote } = temporaryRepository({ "deps.lock": "1\n", "old/inner/a.py": "" });
    const task = await startTask({ repository: { path: remote, setup } });
    const { results } = await task.batch([remove("old/inner/a.py"), run("test ! -e old")]);
    expect(results[1].output).toBe("[Exit status 0]");
  });

  it("fails to the operator on the base, and to the model when its own change broke it", async () => {
    const { remote } = temporaryRepository({ "deps.lock": "1\n" });
    const broken = startTask({ repository: { path: remote, setup: "echo no registry; exit 3" } });
    await expect(broken).rejects.toMatchObject(fault(/status 3.*setupHosts.*no registry/));
    const task = await startTask({ repository: { path: remote, setup } });
    const { results } = await task.batch([write("deps.lock", "broken\n"), run("true")]);
    expect(results[1]).toMatchObject({
      failed: true,
      output: expect.stringContaining("changes to deps.lock"),
    });
  });
});

describe.skipIf(noNative)("checks", () => {
  const test = (name: string, expected: number) =>
    `require("node:test")("${name}", () => require("node:assert").equal(require("./a.js"), ${expected}));\n`;

  it("tell new failures from those of the base, and point out changed tests and scripts", async () => {
    const files = {
      "a.js": "module.exports = 1;",
      "a.test.js": test("is one", 1),
      "old.test.js": test("is nine", 9),
      "package.json": "{}",
    };
    const checks = ["node --test --test-reporter=tap"];
    const task = await startTask({ repository: { path: temporaryRepository(files).remote, checks } });
    expect(task.survey?.failingAlready).toEqual([expect.stringMatching(/status 1; failing: .*is nine/)]);
    await task.batch([
      edit("a.js", "1", "2"),
      write("package.json", "{ }"),
      write("b.test.js", test("is two", 2)),
      write(".github/workflows/new.yml", ""),
      write("tests/conftest.py", ""),
    ]);
    const { runs, sensitive } = await task.check({ operatorChecks: true });
    expect(runs).toMatchObject([
      {
        kind: "operator",
        exitCode: 1,
        tests: { passed: 1, failed: ["is one", "is nine"] },
        onBase: { failed: ["is nine"] },
      },
    ]);
    expect(sensitive).toEqual([".github/workflows/new.yml", "package.json", "tests/conftest.py"]);
    const planned = await task.check({
      operatorChecks: true,
      checks: [{ kind: "tests", command: checks[0]! }],
    });
    expect(planned.runs.map(({ kind }) => kind)).toEqual(["tests"]);
  });

  it("count only JUnit XML that the run wrote, and test the code without the documents", async () => {
    const task = await startTask();
    await task.batch([write("notes.md", "n")], { writes: "document" });
    await task.batch([
      write("old.xml", '<testsuite><testcase name="claimed"/></testsuite>'),
      write("a.js", "module.exports = 1;"),
      write("a.test.js", test("is one", 1)),
    ]);
    const { runs, files } = await task.check({
      outputs: ["./notes.md", "absent.md"],
      checks: [
        { kind: "tests", command: "node --test --test-reporter=junit --test-reporter-destination=new.xml" },
        { kind: "tests", command: "test -e notes.md" },
        { kind: "command", command: "test -e notes.md" },
      ],
    });
    expect(runs).toMatchObject([
      { tests: { passed: 1 }, onBase: null },
      { exitCode: 1, tests: null },
      { exitCode: 0 },
    ]);
    expect(files.filter((file) => file.problem).map((file) => file.path)).toEqual(["absent.md"]);
  });

  it.skipIf(noPython)("fail and then pass with unittest", async () => {
    const { remote } = temporaryRepository({
      "leave.py": "def needs_director(days):\n    return days >= 3\n",
    });
    const task = await startTask({ repository: { path: remote } });
    const source =
      "import unittest, leave\nclass Leave(unittest.TestCase):\n    def test_three(self):\n        self.assertFalse(leave.needs_director(3))\n";
    await task.batch([write("test_leave.py", source), run("python3 -m unittest")], { writes: "test" });
    const request = { checks: [{ kind: "tests" as const, command: "python3 -m unittest -v" }] };
    expect((await task.check(request)).runs[0].tests?.failed).toEqual([
      expect.stringContaining("test_three"),
    ]);
    await task.batch([edit("leave.py", ">=", ">")]);
    expect((await task.check(request)).runs).toMatchObject([
      { exitCode: 0, tests: { passed: 1, failed: [] } },
    ]);
    expect(await task.changes()).toEqual(["changed code leave.py", "added test test_leave.py"]);
  });

  it("stay bounded in a repository of thousands of real files", async () => {
    const { remote } = temporaryRepository({}, (clone) =>
      cpSync("node_modules/openai", clone, { recursive: true }),
    );
    expect(git(remote, ["ls-tree", "-r", "main"]).split("\n").length).toBeGreaterThan(2000);
    const task = await startTask({ repository: { path: remote } });
    expect(task.survey?.layout.length).toBeLessThanOrEqual(6000);
    const { results } = await task.batch([
      ["list", { path: "." }],
      ["search", { pattern: "export", path: "." }],
      edit("version.mjs", "VERSION = '", "VERSION = 'next-"),
      run(`node -e 'import("./version.mjs").then((m) => console.log(m.VERSION))'`),
    ]);
    expect(results.map((result) => result.output)).toEqual([
      expect.stringMatching(/\/ \(\d+ files\)/),
      expect.stringContaining("Narrow the pattern"),
      expect.stringContaining("Edited"),
      expect.stringMatching(/^next-/),
    ]);
    expect(await task.changes()).toEqual(["changed code version.mjs"]);
  });
});
