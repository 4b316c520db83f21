import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { TreeRef } from "../../src/core/step/tree.js";
import { inEnglish, say } from "../../src/text/sentence.js";
import { conflictMarker } from "../../src/workspace/git/carry.js";
import type { PushRequest } from "../../src/workspace/workspace.js";
import { startGitHub } from "../support/github.js";
import { type Files, git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { lacksNative, remove, replica, signal, startTask, write } from "../workspace/task.js";

async function onGitHub() {
  const repository = temporaryRepository({ "a.js": "1\n" });
  const github = await startGitHub(repository);
  const folder = temporaryFolder();
  const settings = { url: github.cloneUrl, github: github.repository };
  const task = await startTask({ repository: settings, github, folder, sandbox: "embedded" });
  async function propose(request: Partial<PushRequest> = {}) {
    const outcome = await task.workspaces.runAction(task.workspace, {
      kind: "pullRequest",
      tree: task.tree,
      target: { kind: "open", branch: "tiller/T1", against: null },
      title: "Add a cache",
      body: "Evidence",
      replies: [],
      ...request,
    });
    return { ...outcome, detail: say(outcome.detail) };
  }
  /** Moves the task to the head of its branch, as a follow-up does. */
  async function catchUp(pushed: TreeRef) {
    const found = await task.workspaces.locate("app", "#1", signal);
    const commit = "place" in found ? found.place.commit : "";
    const { tree, conflicts } = await task.workspaces.carry(
      task.workspace,
      { pushed, work: task.tree },
      commit,
    );
    task.workspace.base = { repository: "app", commit };
    task.tree = tree;
    return conflicts;
  }
  function teammatePushes(files: Files) {
    git(repository.clone, ["fetch"]);
    git(repository.clone, ["switch", "tiller/T1"]);
    return repository.commit(files);
  }
  const onBranch = () => git(repository.remote, ["ls-tree", "--name-only", "tiller/T1"]).split("\n");
  return { ...repository, github, folder, settings, task, propose, catchUp, teammatePushes, onBranch };
}

const target = { kind: "push", branch: "tiller/T1", pullRequest: 1, replies: 0 } as const;

describe("a pull request", () => {
  it("is a draft of the code and tests, and a follow-up from any replica adds to it once", async () => {
    const { remote, first, github, settings, task, propose, catchUp, onBranch } = await onGitHub();
    expect(await propose()).toMatchObject({
      succeeded: false,
      detail: expect.stringContaining("changed no code"),
    });
    await task.batch([write("design.md", "d")], { writes: "document" });
    await task.batch([write("b.js", "b"), write("c.js", "c")]);
    const opened = await propose();
    expect(opened).toMatchObject({ succeeded: true, url: expect.stringMatching(/acme\/app\/pull\/1$/) });
    expect(await propose()).toEqual(opened);
    expect(onBranch()).toEqual(["a.js", "b.js", "c.js"]);

    task.workspaces = await replica({ repository: settings, github });
    await catchUp(task.tree);
    expect(await task.changes()).toEqual(["added document design.md"]);
    github.pulls[0]!.body += "\r\nA teammate's note";
    const { id } = github.hosted.comment(1, "teammate", "Drop c");
    await task.batch([remove("c.js")]);
    const followUp = {
      target,
      title: "Drop c",
      body: "More",
      replies: [{ key: `T1/${id}`, thread: null, body: "Done" }],
    };
    expect(await propose(followUp)).toMatchObject({ succeeded: true, url: opened.url });
    expect(await propose(followUp)).toMatchObject({ succeeded: true, url: opened.url });
    expect(onBranch()).toEqual(["a.js", "b.js"]);
    expect(git(remote, ["log", "--format=%s", "main..tiller/T1"])).toBe("Drop c\nAdd a cache");
    expect(git(remote, ["rev-parse", "main"])).toBe(first);
    expect(github.pulls).toMatchObject([
      { draft: true, base: "main", head: "tiller/T1", title: "Add a cache" },
    ]);
    expect(github.pulls[0]!.body).toBe("Evidence\r\nA teammate's note\n\n# Follow-up\n\nMore");
    expect(github.hosted.records.comments.map(({ author }) => author)).toEqual(["teammate", "tiller"]);
  });

  it("gets nothing once its branch has moved, and the work is then merged with a teammate's, conflicts marked", async () => {
    const { remote, task, propose, catchUp, teammatePushes } = await onGitHub();
    await task.batch([write("b.js", "b\n")]);
    await propose();
    await catchUp(task.tree);
    await task.batch([write("a.js", "2\n"), write("c.js", "c\n")]);
    const theirs = teammatePushes({ "a.js": "teammate's\n", "b.js": null });
    expect(await propose({ target })).toMatchObject({ succeeded: false, moved: true });
    expect(git(remote, ["rev-parse", "tiller/T1"])).toBe(theirs);

    expect(await catchUp(null)).toEqual(["a.js"]);
    expect(await task.changes()).toEqual(["changed code a.js", "added code c.js"]);
    expect(await task.text("a.js")).toContain(`${conflictMarker}\nteammate's\n=======\n2\n`);
  });

  it("keeps a teammate's change to what Tiller pushed", async () => {
    const { task, propose, catchUp, teammatePushes } = await onGitHub();
    await task.batch([write("b.js", "b\n")]);
    await propose();
    teammatePushes({ "b.js": "better\n" });
    expect([await catchUp(task.tree), await task.text("b.js")]).toEqual([[], "better\n"]);
  });

  it.each(["closed", "protected"])("gets no push once it is %s", async (change) => {
    const { github, task, propose, catchUp, onBranch } = await onGitHub();
    await task.batch([write("b.js", "b")]);
    await propose();
    await catchUp(task.tree);
    await task.batch([write("c.js", "c")]);
    if (change === "closed") github.hosted.close(1);
    else github.hosted.records.protectedBranches.push("tiller/T1");
    expect([(await propose({ target })).moved, onBranch()]).toEqual([true, ["a.js", "b.js"]]);
  });

  it("says so when a change to a workflow needs a permission", async () => {
    const { github, task, propose } = await onGitHub();
    delete github.access.permissions.workflows;
    await task.batch([write(".github/workflows/ci.yml", "on: push\n")]);
    expect((await propose()).detail).toMatch(/without the workflows permission.*tiller doctor/);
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
    ["expired-dummy", /Bad credentials.*GITHUB_TOKEN/],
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
  expect(say((await task.workspaces.runAction(task.workspace, action)).detail)).toContain(
    "would have run: exit 1",
  );
});

it("finds a branch, tag, commit or pull request by name or link, and knows a fork's commit by any name", async () => {
  const { clone, commit, first, github, task } = await onGitHub();
  const onNewBranch = (name: string) => {
    git(clone, ["switch", "--create", name, first]);
    return commit({ "a.js": name });
  };
  const [feature, forked] = [onNewBranch("fix/cache"), onNewBranch("patch-1")];
  git(clone, ["push", "origin", `${first}:refs/tags/v1`]);
  github.hosted.open({ title: "Fix", author: "teammate", head: "fix/cache", base: "main" });
  github.hosted.open({ title: "Patch", author: "stranger", head: "patch-1", base: "main", fork: true });
  const page = `${github.origin}/acme/app`;
  const find = (name: string) => task.workspaces.locate("app", name, signal);

  for (const name of ["fix/cache", "#1", `${page}/pull/1/files`, `${page}/tree/fix/cache/src`])
    expect(await find(name)).toMatchObject({
      place: {
        commit: feature,
        branch: { name: "fix/cache", isProtected: false },
        pullRequest: { number: 1, mergeBase: first },
        foreign: false,
      },
    });
  for (const name of ["v1", first.slice(0, 8), `${page}/commit/${first}`])
    expect(await find(name)).toMatchObject({
      place: { commit: first, branch: null, inBase: true, foreign: false },
    });
  for (const name of ["#2", forked])
    expect(await find(name)).toMatchObject({ place: { commit: forked, branch: null, foreign: true } });
  expect(await find("fix-cache")).toEqual({ similar: ["fix/cache"] });
  for (const name of ["#3", "--upload-pack=x", `${github.origin}/acme/other/pull/1`, "0123456"])
    expect(await find(name)).toEqual({ similar: [] });
});

it.skipIf(await lacksNative())(
  "shows a fork's commit only to commands that run at it, until it is merged",
  async () => {
    const repository = temporaryRepository({ "a.js": "1\n" });
    const { clone, commit, first } = repository;
    const github = await startGitHub(repository);
    const [one, other] = ["one", "other"].map((name) => {
      git(clone, ["switch", "--create", name, first]);
      const forked = commit({ "a.js": `from ${name}` });
      github.hosted.open({ title: name, author: "stranger", head: name, base: "main", fork: true });
      return forked;
    });
    const settings = { url: github.cloneUrl, github: github.repository };
    const task = await startTask({ repository: settings, github, sandbox: "native" });
    for (const name of ["#1", other!]) await task.workspaces.locate("app", name, signal);
    async function seenAt(at: string) {
      task.workspace.base = { repository: "app", commit: at };
      const checkout = await task.workspaces.checkOut(task.workspace, null);
      const command = `git show ${one}:a.js; git show ${other}:a.js; git cat-file --batch --batch-all-objects`;
      const ran = await checkout.runCommand(
        `(${command}) 2>&1 | grep -aoE 'from (one|other)' | sort -u`,
        "code",
        signal,
      );
      return JSON.stringify(ran).match(/from o[a-z]+/g) ?? [];
    }

    expect(await seenAt(first)).toEqual([]);
    expect(await seenAt(one!)).toEqual(["from one"]);
    expect(await seenAt(first)).toEqual([]);
    git(clone, ["push", "origin", `${other}:main`]);
    await task.workspaces.locate("app", "main", signal);
    expect(await seenAt(other!)).toEqual(["from other"]);
  },
);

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
    expect(inEnglish(await deploy("sh deploy.sh 4"))).toMatchObject({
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
