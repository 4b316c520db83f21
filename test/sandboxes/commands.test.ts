import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { lacksNative, limits, replica, run, startTask, write } from "../workspace/task.js";

it("runs a writer's script over the thread in the embedded sandbox, and keeps its files", async () => {
  const task = await startTask({ sandbox: "embedded" });
  const result = await task.call(run("wc -l < _thread/thread.md > count.txt"), { writes: "document" });
  expect(result.output).toBe("[Exit status 0]\n[Kept changes to: count.txt]");
  expect(await task.changes()).toEqual(["added document count.txt"]);
});

it("keeps a file's mode when a command in the embedded sandbox rewrites, moves or copies it", async () => {
  const task = await startTask({ sandbox: "embedded" });
  await task.batch([run("echo 1 | tee a b c; chmod +x a b c")]);
  await task.batch([run("sed -i s/1/2/ a; echo 2 > b; mv c d; cp d e")]);
  const patch = await task.workspaces.patch(task.workspace, null, task.tree, ["code"]);
  expect(patch.match(/(?<=^new file mode )\d+/gm)).toEqual(Array(4).fill("100755"));
});

describe.skipIf(await lacksNative())("run", () => {
  it("keeps changes, but not ignored files, dependencies, caches or links", async () => {
    const { remote } = temporaryRepository({
      ".gitignore": "dist/\n*.log\n!keep.log\n",
      "a.log": "1",
      b: "1",
      c: "1",
    });
    const task = await startTask({ repository: { path: remote } });
    const { output } = await task.call(
      run(
        "mkdir dist node_modules __pycache__ sub; echo x > sub/.gitignore; touch c dist/x node_modules/x __pycache__/x sub/x x.log keep.log; echo 2 > a.log; rm b; ln -s c link",
      ),
    );
    expect(output).toContain("Did not keep link");
    expect(await task.changes()).toEqual([
      "changed code a.log",
      "removed code b",
      "added code keep.log",
      "added code sub/.gitignore",
    ]);
    expect((await task.call(run("ls dist; ls -A | grep -cx link"))).output).toMatch(/^x\n0\n/);
  });

  it("undoes what the role may not change, and says so", async () => {
    const task = await startTask();
    await task.batch([write("a.test.js", "expected\n")], { writes: "test" });
    const { output } = await task.call(run("echo bent > a.test.js; rm _thread/thread.md; echo 1 > a.js"));
    expect(output).toMatch(/Kept changes to: a.js.*_thread\/ is read-only.*Undid the change to a.test.js/s);
    expect(await task.changes()).toEqual(["added code a.js", "added test a.test.js"]);
  });

  it("gives a role that only reads a copy that is thrown away, ignored files and all", async () => {
    const task = await startTask();
    const { tree } = await task.batch([write("a.js", "1\n"), write(".gitignore", "out\n")]);
    const reader = await task.batch([run("rm a.js; echo 2 | tee b.js > out; cat out"), run("ls")], {
      writes: null,
    });
    expect(reader).toMatchObject({
      tree,
      results: [{ output: "2\n[Exit status 0]" }, { output: "_thread\na.js\n[Exit status 0]" }],
    });
    expect((await task.call(run("cat out"))).failed).toBe(true);
  });

  it("answers a test run with its counts and failures", async () => {
    const task = await startTask();
    const suite = `import { test } from "node:test";
      for (let i = 0; i < 300; i++) test("fine " + i, () => {});
      test("rounds", () => { console.log("got 3"); throw new Error("wanted 4"); });`;
    const { results } = await task.batch([
      write("a.test.mjs", suite),
      run("node --test --test-reporter=tap"),
    ]);
    expect(results[1].output).toMatch(/got 3.*not ok 301 - rounds.*wanted 4.*300 passed, 1 failed/s);
    expect(results[1].output).not.toContain("fine");
  });

  it("never writes through a link that a command left", async () => {
    const outside = temporaryFolder();
    const task = await startTask();
    await task.batch([
      write(".gitignore", "out\nfile\n"),
      run(`ln -s ${outside} out; ln -s ${outside}/file file`),
    ]);
    const { results } = await task.batch([write("out/a", "1"), write("file", "2"), run("cat out/a file")]);
    expect(results[2].output).toMatch(/^12\n/);
    expect(readdirSync(outside)).toEqual([]);
  });

  it("bounds what it keeps", async () => {
    const task = await startTask();
    const { results, tree } = await task.batch([
      run("touch f{1..501}"),
      run("head -c 6000000 /dev/zero > big"),
    ]);
    expect(results.map((result) => result.output)).toEqual([
      expect.stringContaining("limit is 500 files"),
      expect.stringContaining("over 5 MB"),
    ]);
    expect(tree).toBeNull();
  });

  it("reports failures on the final tree, and bars a command only until the tree changes", async () => {
    const task = await startTask();
    expect((await task.batch([run("exit 1"), write("a", ""), run("exit 2")])).failedCalls).toEqual([
      "run exit 2",
    ]);
    const { results } = await task.batch([run("exit 2"), write("b", ""), run("exit 2")], {
      barred: ["run exit 2"],
    });
    expect(results[0].output).toContain("already failed twice");
    expect(results[2].output).toBe("[Exit status 2]");
  });

  it("stops at the time limit, and on a cancel", async () => {
    const task = await startTask({ limits: { ...limits, commandMs: 500 } });
    expect(await task.call(run("sleep 600"))).toMatchObject({
      failed: true,
      output: expect.stringContaining("time limit"),
    });
    await expect(task.batch([run("sleep 600")], {}, AbortSignal.timeout(50))).rejects.toThrow(/timeout/);
  });

  it("is rebuilt on another replica after the branch has moved on", async () => {
    const { remote, commit } = temporaryRepository({ a: "base\n" });
    const task = await startTask({ repository: { path: remote } });
    await task.batch([write("b", "changed\n")]);
    commit({ a: "newer\n" });
    task.workspaces = await replica({ repository: { path: remote } });
    expect((await task.call(run("cat a b"))).output).toMatch(/^base\nchanged\n/);
  });

  it("gives a patch that git applies exactly", async () => {
    const { remote, clone } = temporaryRepository({
      gone: "1\n",
      "go.sh": "1\n",
      open: "1\n",
      crlf: "1\r\n",
      swap: "1\n",
    });
    const task = await startTask({ repository: { path: remote } });
    await task.batch([write("notes.md", "n")], { writes: "document" });
    await task.batch([
      write("open", "no final newline"),
      write("crlf", "2\r\n"),
      write('休暇 "1".txt', ""),
      run(
        String.raw`rm gone swap; mkdir swap; echo 2 > swap/in; chmod +x go.sh; printf '\0\1\377' > bin; printf 'caf\351\n' > latin`,
      ),
    ]);
    const patch = await task.workspaces.patch(task.workspace, null, task.tree, ["code", "test"]);
    expect(patch).toContain("+no final newline");
    git(clone, ["apply"], patch);
    const paths = ["bin", "crlf", "go.sh", "latin", "open", "swap/in", '休暇 "1".txt'];
    expect(readdirSync(clone).sort()).toEqual([".git", ...paths.map((path) => path.split("/")[0])]);
    for (const path of paths) {
      expect(readFileSync(join(clone, path))).toEqual(
        await task.workspaces.read(task.workspace, task.tree, path),
      );
    }
    expect(statSync(join(clone, "go.sh")).mode & 0o100).toBe(0o100);
    expect(await task.workspaces.patch(task.workspace, null, task.tree, ["test"])).toBe("");
  });
});
