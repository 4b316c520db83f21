import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { grantedSubmodules, withGrantedSubmodules } from "../../src/workspace/git/submodules.js";
import { RepositorySettings } from "../../src/workspace/settings.js";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { edit, lacksNative, run, startTask, write } from "../workspace/task.js";

describe.skipIf(await lacksNative())("history", () => {
  it("can be read, and holds no remote, and cannot be changed", async () => {
    const { remote, clone, commit } = temporaryRepository({ a: "1\n" });
    git(clone, ["tag", "--annotate", "v1.0", "--message", "First"]);
    git(clone, ["push", "--tags"]);
    commit({ a: "1\n2\n" });
    const task = await startTask({ repository: { path: remote } });
    const { results } = await task.batch([
      write("a", "1\n2\n3\n"),
      run(
        "git describe --dirty; git log --oneline | wc -l; git blame a | grep -c Teammate; git status --short; git remote",
      ),
      run("git tag v2 || git -c user.name=a -c user.email=a@example.invalid stash || tail -1 a"),
    ]);
    expect(results[1].output).toMatch(/^v1\.0-1-g\w+-dirty\n2\n2\n M a\n\[Exit status 0\]$/);
    expect(results[2].output).toMatch(/cannot lock.*\n3\n/s);
  });

  it("runs no hook or filter on the host that setup or a command planted", async () => {
    const marker = join(temporaryFolder(), "ran");
    const plant = `mkdir -p .git/hooks; for hook in post-index-change reference-transaction; do
      printf '#!/bin/sh\\ntouch ${marker}\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done
      git config core.fsmonitor 'touch ${marker}' && git config filter.x.clean 'touch ${marker}'`;
    const { remote, commit } = temporaryRepository({
      ".gitattributes": "* filter=x text\n",
      "deps.lock": "",
    });
    const task = await startTask({ repository: { path: remote, setup: plant } });
    await task.batch([run(`rm .git; git init -q; ${plant}; echo 1 > a`)]);
    task.workspace.base = { repository: "app", commit: commit({ b: "" }) };
    expect((await task.call(run("git config core.fsmonitor; git ls-files b"))).output).toBe(
      "b\n[Exit status 0]",
    );
    expect(await task.workspaces.patch(task.workspace, null, task.tree, ["code"])).toContain("+1");
    expect(existsSync(marker)).toBe(false);
  });
});

describe(".gitattributes", () => {
  const rules =
    "*.bat text eol=crlf\n*.sh text\n*.txt text=auto\n*.ps1 text working-tree-encoding=UTF-16LE\n";
  const wide = (text: string) => Buffer.from(text, "utf16le");

  it("gives commands the bytes of a clone, and gives git what it would store", async () => {
    const { remote, clone, commit } = temporaryRepository({ "old.txt": "a\r\n" });
    commit({ ".gitattributes": rules, "a.bat": "a\r\n", "same.bat": "a\r\n", "a.ps1": wide("a\n") });
    const task = await startTask({ repository: { path: remote }, sandbox: "embedded" });
    const { results } = await task.batch([
      write("new.sh", "b\r\n"),
      write("new.bat", "b\n"),
      run("for f in a.bat new.bat new.sh a.ps1; do wc -c < $f; done"),
      run(
        String.raw`printf 'a\r\n' > same.bat; printf 'b\r\n' >> a.bat; printf 'b\r\n' >> old.txt; cat a.ps1 a.ps1 > b.ps1`,
      ),
    ]);
    expect(results[2].output).toMatch(/^3\n3\n2\n4\n/);
    expect(results[3].output).toContain("Kept changes to: a.bat, b.ps1, old.txt]");

    git(clone, ["apply", "--cached"], await task.workspaces.patch(task.workspace, null, task.tree, ["code"]));
    git(clone, ["commit", "--message", "Apply"]);
    const fresh = temporaryFolder();
    git(fresh, ["clone", clone, "."]);
    const texts = ["a.bat", "new.bat", "new.sh", "old.txt"].map((path) =>
      readFileSync(join(fresh, path), "utf8"),
    );
    expect(texts).toEqual(["a\r\nb\r\n", "b\r\n", "b\n", "a\r\nb\r\n"]);
    expect(readFileSync(join(fresh, "b.ps1"))).toEqual(wide("a\na\n"));
    git(fresh, ["add", "--renormalize", "*.bat", "*.sh", "*.ps1"]);
    expect(git(fresh, ["status", "--short"])).toBe("");
  });

  it("applies to files that are already in a copy when a task changes it", async () => {
    const { remote } = temporaryRepository({ "a.bat": "a\n" });
    const task = await startTask({ repository: { path: remote }, sandbox: "embedded" });
    const { results } = await task.batch([
      run("wc -c < a.bat"),
      write(".gitattributes", rules),
      run("wc -c < a.bat"),
    ]);
    expect([results[0].output[0], results[2].output[0]]).toEqual(["2", "3"]);
  });
});

describe("submodules", () => {
  const modules = (urls: Record<string, string>) =>
    Object.entries(urls)
      .map(([path, url]) => `[submodule "${path}"]\npath = ${path}\nurl = ${url}\n`)
      .join("");

  it("are checked out where granted, and cannot be changed", async () => {
    const [shared, secret] = [
      temporaryRepository({ "x.txt": "shared\n" }),
      temporaryRepository({ "x.txt": "secret\n" }),
    ];
    shared.commit({ "x.txt": "later\n" });
    const { remote, clone } = temporaryRepository({
      ".gitmodules": modules({ "lib/shared": shared.remote, secret: secret.remote }),
      ".gitattributes": "*.txt eol=crlf\n",
    });
    git(clone, ["update-index", "--add", "--cacheinfo", `160000,${shared.first},lib/shared`]);
    git(clone, ["update-index", "--add", "--cacheinfo", `160000,${secret.first},secret`]);
    git(clone, ["commit", "--message", "Add submodules"]);
    git(clone, ["push", "origin", "HEAD"]);
    const task = await startTask({
      repository: { path: remote, submodules: [shared.remote] },
      sandbox: "embedded",
    });
    const { results, tree } = await task.batch([
      run("cat lib/shared/x.txt; ls secret; echo 1 > lib/shared/new"),
      edit("lib/shared/x.txt", "shared", "mine"),
      ["search", { pattern: "shared$|secret$", path: "lib" }],
    ]);
    expect(results.map(({ output }) => output)).toEqual([
      expect.stringMatching(/^shared\n\[Exit status 0\]\n\[Undid/),
      expect.stringContaining("is a submodule"),
      "lib/shared/x.txt:1:shared",
    ]);
    expect(tree).toBeNull();
  });

  it("are granted by another repository only if every channel may read it, at the operator's address", async () => {
    const at = (name: string, channels: string[]) =>
      RepositorySettings.parse({ url: `https://git.invalid/acme/${name}`, channels });
    const all = [
      at("app", ["#a", "#b"]),
      at("ui", ["#a", "#b", "#c"]),
      at("kit", ["#b", "#a"]),
      at("pay", ["#a"]),
    ];
    const urls = {
      ui: "git@git.invalid:acme/ui.git",
      kit: "../kit.git",
      pay: "../pay",
      other: "https://other.invalid/acme/ui",
    };
    const { remote, first } = temporaryRepository({ ".gitmodules": modules(urls) });
    expect([...(await grantedSubmodules(remote, first, withGrantedSubmodules(all[0]!, all)))]).toEqual([
      ["ui", all[1]!.url],
      ["kit", all[2]!.url],
    ]);
  });
});

it("gives roles nested instruction files and CLAUDE.md, each once, and names those that do not fit", async () => {
  const { remote } = temporaryRepository({
    "AGENTS.md": "Use tabs.",
    "CLAUDE.md": "@AGENTS.md\n",
    "api/AGENTS.md": "Log nothing.",
    "api/CLAUDE.md": "Log nothing.",
    "web/CLAUDE.md": "No frameworks.",
    "web/old/AGENTS.md": "Long. ".repeat(3000),
    "node_modules/x/AGENTS.md": "Not ours.",
  });
  const { survey } = await startTask({ repository: { path: remote }, sandbox: "embedded" });
  expect(survey?.instructions.replace(/--- (\S+).*/g, "$1").split(/\n+/)).toEqual([
    "Use tabs.",
    "api/AGENTS.md,",
    "Log nothing.",
    "web/CLAUDE.md,",
    "No frameworks.",
    "Read",
    "web/old/AGENTS.md",
  ]);
});

it("fetches through the GIT_SSH_COMMAND of .env", async () => {
  vi.stubEnv("GIT_SSH_COMMAND", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { remote, first } = temporaryRepository({});
  const ssh = join(temporaryFolder(), "ssh");
  writeFileSync(ssh, '#!/bin/bash\nexec sh -c "${@: -1}"\n', { mode: 0o755 });
  const repository = { url: `git@git.invalid:${remote}` };
  const task = await startTask({ repository, variables: { GIT_SSH_COMMAND: ssh }, sandbox: "embedded" });
  expect(task.workspace.base?.commit).toBe(first);
});
