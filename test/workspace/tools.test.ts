import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { reachOf, worstCaseOf } from "../../src/tools/batch.js";
import { builtInTools } from "../../src/tools/built-in.js";
import { readTool } from "../../src/tools/files/read.js";
import { answer, defineTool } from "../../src/tools/tool.js";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { type Call, edit, read, remove, startTask, write } from "./task.js";

const refused = (text: string) => ({ failed: true, output: expect.stringContaining(text) });
const finish: Call = ["finish", { summary: "Done." }];
const search = (pattern: string, path = "."): Call => ["search", { pattern, path }];

describe("a tree", () => {
  it("has one reference for one content, and none when it is the base again", async () => {
    const task = await startTask({ repository: { path: temporaryRepository({ "a.js": "one\n" }).remote } });
    const { tree } = await task.batch([write("b.js", "b"), edit("a.js", "one", "two")]);
    expect((await task.batch([write("./a.js", "two\n"), write("x/../b.js", "b")], { tree: null })).tree).toBe(
      tree,
    );
    expect((await task.batch([remove("b.js"), remove("a.js"), write("a.js", "one\n")])).tree).toBeNull();
  });

  it("knows its files and folders, and the thread's", async () => {
    const task = await startTask();
    await task.batch([write("docs/a.md", "a")]);
    const paths = ["docs", "docs/", "doc", "docs/a.md", "_thread/thread.md", "../docs"];
    expect(await task.workspaces.existing(task.workspace, task.tree, paths)).toEqual([
      "docs",
      "docs/",
      "docs/a.md",
      "_thread/thread.md",
    ]);
    expect(await task.call(["list", { path: "." }])).toMatchObject({
      output: "_thread/thread.md\ndocs/a.md",
    });
  });
});

describe("a batch", () => {
  it("has a description for each tool", () => {
    const described = Object.keys(parse(readFileSync("prompts/tools.yml", "utf8")));
    expect(described).toEqual(expect.arrayContaining(builtInTools.map(({ name }) => name)));
  });

  it("reserves each call's worst case, is charged what was used, and reaches as far as its furthest call", async () => {
    const usd = (microUsd: number) => ({ microUsd, unpricedTokens: 0 });
    const paid = defineTool({
      name: "paid",
      input: { price: z.number().nullable() },
      reach: "workspace",
      worstCase: usd(100),
      run: ({ price }) => ({ ...answer("Done."), ...(price !== null && { cost: usd(price) }) }),
    });
    const tools = [readTool, paid];
    const given: Call[] = [read("a"), ["paid", { price: 7 }], ["paid", { price: null }], ["paid", {}]];
    const calls = given.map(([name]) => ({ id: "", name, input: "" }));
    expect(worstCaseOf({ calls, tools })).toEqual(usd(300));
    expect(reachOf({ calls, tools })).toBe("workspace");
    expect(reachOf({ calls, tools: [readTool] })).toBe("read");
    expect((await (await startTask()).batch(given, { tools })).cost).toEqual(usd(107));
  });

  it("runs a call that reaches outside only if it is alone", async () => {
    const tools = [
      readTool,
      defineTool({ name: "post", input: {}, reach: "outside", run: () => answer("Asked.") }),
    ];
    const { results } = await (await startTask()).batch([read("a"), ["post", {}]], { tools });
    expect(results[1]).toMatchObject(refused("must be the only call"));
  });

  it("ends at finish or a gap, and runs nothing after", async () => {
    const task = await startTask();
    const finished = await task.batch([write("a.md", "a"), finish, write("b.md", "b")]);
    expect(finished.end).toEqual({ kind: "finished", summary: "Done." });
    expect(await task.changes()).toEqual(["added code a.md"]);
    const gap = await task.batch([
      ["report_gap", { question: "3 days?", suggestions: ["Yes"], assumption: "No" }],
    ]);
    expect(gap.end).toEqual({
      kind: "gap",
      question: { text: "3 days?", suggestions: ["Yes"], assumption: "No" },
    });
  });

  it.each<[Call, string]>([
    [["toString", {}], "You have no tool named"],
    [["write", '{"path": "a'], "not valid JSON"],
    [["write", { path: "b" }], "one JSON object that has path, content"],
    [write("../b", ""), "outside the workspace"],
    [write("/b", ""), "outside the workspace"],
    [write("sub/.GIT/config", ""), "git's own folder"],
    [write("a\nb", ""), "control character"],
    [write("n".repeat(300), ""), "too long"],
    [write("_thread/thread.md", ""), "read-only"],
    [write("src", ""), "src/a.js is in the way"],
    [write("src/a.js/b", ""), "src/a.js is in the way"],
    [read("a.js"), "Did you mean src/a.js?"],
    [read("src"), "is a folder"],
    [["read", { path: "src/a.js", fromLine: 9, toLine: null }], "has lines 1 to 3"],
    [edit("src/a.js", "y\nz", ""), "Its first line is at line 2, but the rest differs"],
    [edit("src/a.js", "x", ""), "lines 1 and 3"],
    [remove("b"), "There is no b"],
    [search("("), "backslash"],
  ])("says what is wrong with bad call %#, changes nothing and does not finish", async (call, message) => {
    const task = await startTask();
    const { tree } = await task.batch([write("src/a.js", "x\ny\nx\n")]);
    const results = [refused(message), refused("Not finished")];
    expect(await task.batch([call, finish])).toMatchObject({ tree, end: null, results });
  });
});

describe("roles", () => {
  it("have only their own tools, and a reader changes nothing", async () => {
    const task = await startTask();
    expect(await task.call(write("a", ""), { tools: [readTool] })).toMatchObject(
      refused("Use one of: read."),
    );
    expect(await task.call(write("a", ""), { writes: null })).toMatchObject(refused("only reads"));
    expect(task.tree).toBeNull();
  });

  it("keep the tester's files from the coder, and the code from the tester", async () => {
    const { remote } = temporaryRepository({ "a.js": "1", "a.test.js": "1", "README.md": "1" });
    const task = await startTask({ repository: { path: remote } });
    await task.batch([write("notes.md", "n"), write("README.md", "2")], { writes: "document" });
    const tester = await task.batch([write("a.js", "2"), write("a.test.js", "2"), write("b.js", "")], {
      writes: "test",
    });
    expect(tester.results.map((result) => result.failed)).toEqual([true, false, false]);
    const coder = await task.batch([write("b.js", "x"), edit("a.test.js", "2", "1"), remove("b.js")]);
    expect(coder.results).toMatchObject(Array(3).fill(refused("the tester's file")));
    expect(await task.changes()).toEqual([
      "changed code README.md",
      "changed test a.test.js",
      "added test b.js",
      "added document notes.md",
    ]);
  });
});

describe("file tools", () => {
  it("follow no symbolic link", async () => {
    const outside = temporaryFolder();
    writeFileSync(join(outside, "planted.txt"), "planted");
    const { remote } = temporaryRepository({}, (clone) => symlinkSync(outside, join(clone, "out")));
    const task = await startTask({ repository: { path: remote } });
    const { results } = await task.batch([
      read("out"),
      read("out/planted.txt"),
      write("out/b", ""),
      search("^planted"),
    ]);
    expect(results).toMatchObject([
      refused("symbolic link"),
      refused("There is no"),
      refused("in the way"),
      { output: "No line matches." },
    ]);
  });

  it("name a binary or huge file as such", async () => {
    const files = {
      "a.png": Buffer.from([1, 0, 2]),
      "b.log": "x".repeat(6e6),
    };
    const task = await startTask({ repository: { path: temporaryRepository(files).remote } });
    const { results } = await task.batch([read("a.png"), read("b.log")]);
    expect(results).toMatchObject([refused("binary file"), refused("over 5 MB")]);
  });

  it("read by range, and say where to read on", async () => {
    const task = await startTask();
    await task.batch([write("a", "a line of text\n".repeat(5000))]);
    const range = await task.call(["read", { path: "a", fromLine: 7, toLine: 8 }]);
    expect(range.output).toBe("7\ta line of text\n8\ta line of text\n[The file has 5000 lines.]");
    const [, last, next] =
      /(\d+)\ta line of text\n\[Cut .* from line (\d+) of 5000/.exec((await task.call(read("a"))).output) ??
      [];
    expect(Number(next)).toBe(Number(last) + 1);
  });

  it("keep line ends, a byte order mark and dollar signs in an edit", async () => {
    const task = await startTask();
    await task.batch([
      write("a", "\ufeffa\r\nb\r\nc\r\nd\ne\n"),
      edit("a", "b\nc", "$&\nx\ny"),
      edit("a", "e", "e\nf"),
    ]);
    expect(await task.text("a")).toBe("\ufeffa\r\n$&\r\nx\r\ny\r\nd\ne\nf\n");
  });

  it("treat a file with CRLF and a byte order mark as read shows it, in a search and a rewrite", async () => {
    const task = await startTask();
    await task.batch([write("a.cs", "\ufeffa;\r\nb;\r\n")]);
    expect((await task.call(search("b;$"))).output).toBe("a.cs:2:b;");
    await task.batch([write("a.cs", "a;\nc;\n")]);
    expect(await task.text("a.cs")).toBe("\ufeffa;\r\nc;\r\n");
    const { files } = await task.check({
      checks: [{ kind: "occurrences", path: "a.cs", text: "a;\nc;", min: 1, max: 1 }],
    });
    expect(files).toMatchObject([{ problem: null }]);
  });

  it("search the base, the changes and the thread as one", async () => {
    const { remote } = temporaryRepository({
      "a.js": "cache 1\n",
      "b.js": "cache 2\n",
      "lib/c.js": "\ncache 3\n",
    });
    const task = await startTask({ repository: { path: remote } });
    await task.batch([remove("b.js"), write("a.js", "Cache 4\n"), write('休暇 "1".md', "休暇\n")]);
    expect((await task.call(search("(?i)cache"))).output).toBe(
      "_thread/thread.md:1:Requester: add a cache\na.js:1:Cache 4\nlib/c.js:2:cache 3",
    );
    expect((await task.call(search("\\d", "lib"))).output).toBe("lib/c.js:2:cache 3");
    expect((await task.call(search("^休.$"))).output).toContain(":1:休暇");
  });

  it("give up on a pattern that would take for ever", async () => {
    const task = await startTask();
    await task.batch([write("a", `${"a".repeat(200)}!\n`)]);
    expect(await task.call(search("^(a|aa)+$"))).toMatchObject(refused("simpler regular expression"));
  });

  it("diff against the step's start, and cut long output in the middle", async () => {
    const task = await startTask();
    const { tree: since } = await task.batch([write("a", "1\n"), write("b", "1\n")]);
    await task.batch([write("b", `first\n${"more\n".repeat(9000)}last\n`)]);
    const { output } = await task.call(["diff", { path: "." }], { since });
    expect(output).toMatch(/^diff --git a\/b b\/b.*-1\n\+first.*characters cut.*\+last\n$/s);
  });
});

describe("history", () => {
  const history = (view: string, path: string, at = ""): Call => ["history", { view, path, at }];

  it("gives the log, a commit and blame for the base, and nothing of another branch", async () => {
    const { remote, clone, commit, first } = temporaryRepository({ "a.js": "one\ntwo\n" });
    const second = commit({ "a.js": Buffer.from("one\ndéjà\n", "latin1"), "b.js": "b\n" });
    git(clone, ["checkout", "-b", "private"]);
    const other = commit({ "secret.js": "secret\n" });
    const task = await startTask({ repository: { path: remote } });
    const { files } = await task.workspaces.checkOut(task.workspace, null);
    git(files.base!.mirror.gitFolder, ["fetch", remote, "private"]);
    const { results } = await task.batch([
      history("log", "b.js"),
      history("show", "a.js"),
      history("show", ".", first.slice(0, 8)),
      history("blame", "a.js", "2-9"),
      history("show", ".", other),
      history("log", ".", "--all"),
      history("blame", "new.js"),
    ]);
    expect(results).toMatchObject([
      { output: expect.stringMatching(new RegExp(`^${second.slice(0, 7)} .* Teammate: Change files$`)) },
      { output: expect.stringMatching(/-two\n\+déjà$/) },
      { output: expect.stringContaining("+one\n+two") },
      { output: expect.stringMatching(new RegExp(`^${second.slice(0, 7)}.* 2\\) déjà$`)) },
      refused("not a commit of this branch"),
      refused("not a commit of this branch"),
      refused("no such path"),
    ]);
  });

  it("says so when there is no repository", async () => {
    expect(await (await startTask()).call(history("log", "."))).toMatchObject(refused("no repository"));
  });
});
