import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { startGitHub } from "../support/github.js";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { lacksNative, remove, replica, startTask, write } from "../workspace/task.js";

async function onGitHub() {
  const repository = temporaryRepository({ "a.js": "1\n" });
  const github = await startGitHub(repository);
  const folder = temporaryFolder();
  const settings = { url: github.cloneUrl, github: github.repository };
  const task = await startTask({ repository: settings, github, folder });
  const propose = (title = "Add a cache", body = "Evidence") =>
    task.workspaces.runAction(task.workspace, { kind: "pullRequest", tree: task.tree, title, body });
  const onBranch = () => git(repository.remote, ["ls-tree", "--name-only", "tiller/T1"]).split("\n");
  return { ...repository, github, folder, settings, task, propose, onBranch };
}

describe("a pull request", () => {
  it("is a draft of the code and tests, and a follow-up from any replica adds to it", async () => {
    const { remote, first, github, settings, task, propose, onBranch } = await onGitHub();
    expect(await propose()).toMatchObject({
      succeeded: false,
      detail: expect.stringContaining("changed no code"),
    });
    await task.batch([write("design.md", "d")], { writes: "document" });
    await task.batch([write("b.js", "b"), write("c.js", "c")]);
    const opened = await propose();
    expect(opened).toMatchObject({ succeeded: true, url: expect.stringMatching(/acme\/app\/pull\/1$/) });
    expect(onBranch()).toEqual(["a.js", "b.js", "c.js"]);

    task.workspaces = await replica({ repository: settings, github });
    github.pulls[0]!.body += "\r\nA teammate's note";
    await task.batch([remove("c.js")]);
    expect(await propose("Drop c", "More")).toMatchObject({ succeeded: true, url: opened.url });
    expect(await propose("Drop c", "More")).toMatchObject({ succeeded: true, url: opened.url });
    expect(onBranch()).toEqual(["a.js", "b.js"]);
    expect(git(remote, ["log", "--format=%s", "main..tiller/T1"])).toBe("Drop c\nAdd a cache");
    expect(git(remote, ["rev-parse", "main"])).toBe(first);
    expect(github.pulls).toMatchObject([
      { draft: true, base: "main", head: "tiller/T1", title: "Add a cache" },
    ]);
    expect(github.pulls[0]!.body).toBe("Evidence\r\nA teammate's note\n\n# Follow-up\n\nMore");
  });

  it("keeps a teammate's commits, and pushes nothing over a conflict", async () => {
    const { remote, clone, commit, task, propose, onBranch } = await onGitHub();
    await task.batch([write("b.js", "b\n")]);
    await propose();
    git(clone, ["fetch"]);
    git(clone, ["switch", "tiller/T1"]);
    commit({ "a.js": "teammate's\n" });
    await task.batch([write("c.js", "c\n")]);
    expect((await propose()).succeeded).toBe(true);
    expect(onBranch()).toEqual(["a.js", "b.js", "c.js"]);
    await task.batch([write("a.js", "2\n")]);
    expect(await propose()).toMatchObject({
      succeeded: false,
      detail: expect.stringContaining("conflict in a.js"),
    });
    expect(git(remote, ["show", "tiller/T1:a.js"])).toBe("teammate's");
  });

  it("leaves the token on no disk, and sends it to no other host", async () => {
    const { remote, github, folder, task, propose } = await onGitHub();
    await task.batch([write("b.js", "b")]);
    await propose();
    const stored = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((path) => join(folder, path))
      .filter((path) => statSync(path).isFile())
      .map((path) => readFileSync(path, "latin1"));
    expect(stored.join()).not.toMatch(
      new RegExp(`${github.token}|${btoa(`x-access-token:${github.token}`)}`),
    );

    const other = await startGitHub({ remote });
    await expect(startTask({ repository: { url: other.cloneUrl }, github })).rejects.toThrow(
      "could not be fetched",
    );
    expect(new Set(other.requests.map((request) => request.authorization))).toEqual(new Set([undefined]));
  });

  it.each([
    [undefined, /^Set GITHUB_TOKEN/],
    ["expired-dummy", /was pushed, but .*Bad credentials/],
  ])("says what to do when the token is %s", async (token, detail) => {
    const { remote, github, task, propose } = await onGitHub();
    await task.batch([write("b.js", "b")]);
    task.workspaces = await replica({
      repository: { path: remote, github: github.repository },
      github: { ...github, token },
    });
    expect(await propose()).toEqual({ succeeded: false, detail: expect.stringMatching(detail), url: null });
  });
});

it("only says what it would do in a rehearsal", async () => {
  const { remote, github, settings, task, propose } = await onGitHub();
  await task.batch([write("b.js", "b")]);
  task.workspaces = await replica({ repository: settings, github, rehearse: true });
  expect((await propose()).detail).toContain("would have pushed tiller/T1");
  expect(git(remote, ["branch"])).toBe("* main");
  const action = { kind: "command" as const, tree: null, command: "exit 1", hosts: [], env: {} };
  expect(await task.workspaces.runAction(task.workspace, action)).toMatchObject({
    succeeded: true,
    detail: expect.stringContaining("would have run: exit 1"),
  });
});

describe.skipIf(await lacksNative())("an operator's command", () => {
  it("runs on the tree with its variables, whose values are hidden", async () => {
    const task = await startTask({ sandbox: "embedded" });
    await task.batch([write("deploy.sh", 'echo "deployed with $KEY"; exit $1')]);
    const deploy = (command: string) =>
      task.workspaces.runAction(task.workspace, {
        kind: "command",
        tree: task.tree,
        command,
        hosts: [],
        env: { KEY: "dummy-key" },
      });
    expect(await deploy("sh deploy.sh 0")).toEqual({
      succeeded: true,
      detail: "deployed with [hidden]",
      url: null,
    });
    expect(await deploy("sh deploy.sh 4")).toMatchObject({
      succeeded: false,
      detail: expect.stringContaining("status 4"),
    });
  });

  it("reaches only the hosts that are listed for it", async () => {
    const server = await startGitHub(temporaryRepository({}));
    const task = await startTask();
    const call = (hosts: string[]) =>
      task.workspaces.runAction(task.workspace, {
        kind: "command",
        tree: null,
        command: `curl -s -m 20 ${server.apiUrl}`,
        hosts,
        env: {},
      });
    await call([]);
    expect(server.requests).toEqual([]);
    await call([new URL(server.apiUrl).host]);
    expect(server.requests).toHaveLength(1);
  });
});
