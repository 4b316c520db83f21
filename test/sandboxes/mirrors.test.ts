import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { git, temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { lacksNative, limits, replica, run, signal, startTask, write } from "../workspace/task.js";

const noNative = await lacksNative();
const age = (path: string, hours: number) => {
  const then = new Date(Date.now() - hours * 3_600_000);
  utimesSync(path, then, then);
};
/** Starts and stops another process's workspaces on the same folder, and gives the mirrors that it leaves. */
async function swept(folder: string, cacheMb: number) {
  await (await replica({ folder, limits: { ...limits, cacheMb } })).close();
  return readdirSync(join(folder, "mirrors")).sort();
}
/** Replaces main with an unrelated commit, and has the remote forget the old ones. */
function rewrite({ remote, clone }: ReturnType<typeof temporaryRepository>) {
  const commit = git(clone, ["commit-tree", "-m", "Start again", git(clone, ["mktree"], "")]);
  git(clone, ["push", "--force", "origin", `${commit}:refs/heads/main`]);
  git(remote, ["gc", "--prune=now"]);
  return commit;
}

it("removes the least recently used mirrors until the rest fit, and none that is in use", async () => {
  const folder = temporaryFolder();
  const { remote, commit } = temporaryRepository({ large: randomBytes(2 ** 20) });
  commit({ large: null });
  for (const [name, hours] of Object.entries({ newer: 2, older: 3, busy: 0.5 })) {
    git(folder, ["clone", "--bare", "--no-local", remote, `mirrors/${name}.git`]);
    age(join(folder, `mirrors/${name}.git`), hours);
  }
  expect(await swept(folder, 4)).toEqual(["busy.git", "newer.git", "older.git"]);
  expect(await swept(folder, 3)).toEqual(["busy.git", "newer.git"]);
  expect(await swept(folder, 0)).toEqual(["busy.git"]);
});

it("keeps a mirror for as long as work on it takes", async () => {
  const folder = temporaryFolder();
  const repository = { path: temporaryRepository({}).remote };
  const task = await startTask({ folder, repository, sandbox: "embedded" });
  const { mirror } = (await task.workspaces.checkOut(task.workspace, null)).files.base!;
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  await mirror.during(async () => {
    age(mirror.gitFolder, 2);
    vi.advanceTimersByTime(60_000);
    expect(await swept(folder, 0)).toEqual(["app.git"]);
  });
});

it.skipIf(noNative)("goes on with a task whose mirror was removed, with its history", async () => {
  const folder = temporaryFolder();
  const { remote, commit } = temporaryRepository({ large: randomBytes(2 ** 20) });
  commit({ large: null, a: "1\n" });
  const task = await startTask({ folder, repository: { path: remote } });
  const look = async () => (await task.call(run("cat a b; git rev-list --count HEAD"))).output;
  await task.batch([write("b", "2\n"), run("true")]);
  age(join(folder, "mirrors/app.git"), 2);
  expect(await swept(folder, 0)).toEqual(["app.kept"]);
  const packs = join(folder, "mirrors/app.kept/objects/pack");
  for (const name of readdirSync(packs)) expect(statSync(join(packs, name)).size).toBeLessThan(10_000);
  expect(await look()).toBe("1\n2\n2\n[Exit status 0]");
  rmSync(join(folder, "mirrors"), { recursive: true });
  expect(await look()).toBe("1\n2\n2\n[Exit status 0]");
});

it.skipIf(noNative)("keeps a task's commit for 90 days, in case the remote loses it", async () => {
  const folder = temporaryFolder();
  const [app, library] = [temporaryRepository({}), temporaryRepository({ x: "0\n" })];
  app.commit({ a: "1\n", ".gitmodules": `[submodule "lib"]\npath = lib\nurl = ${library.remote}\n` });
  git(app.clone, ["update-index", "--add", "--cacheinfo", `160000,${library.first},lib`]);
  git(app.clone, ["commit", "--message", "Add the library"]);
  git(app.clone, ["push", "origin", "HEAD"]);
  const task = await startTask({ folder, repository: { path: app.remote, submodules: [library.remote] } });
  await task.batch([write("b", "2\n"), run("true")]);
  const evict = () => (age(join(folder, "mirrors/app.git"), 2), swept(folder, 0));
  await evict();
  rewrite(library);
  const head = rewrite(app);
  // A second removal, of a mirror that never had the commit, must not lose it.
  await task.workspaces.prepare("app", "native", signal);
  expect(await evict()).toEqual(["app.kept"]);

  const { output } = await task.call(run("cat lib/x a b; git log --format=%s"));
  expect(output).toBe("0\n1\n2\nAdd the library\n[Exit status 0]");
  expect(await task.workspaces.patch(task.workspace, null, task.tree, ["code"])).toContain("+2");
  expect(await task.workspaces.fetch("app", signal)).toBe(head);
  const carried = await task.workspaces.carry(task.workspace, { pushed: null, work: task.tree }, head);
  expect(carried.conflicts).toEqual([]);

  await evict();
  const kept = join(folder, "mirrors/app.kept");
  for (const name of readdirSync(join(kept, "used"))) age(join(kept, "used", name), 91 * 24);
  age(kept, 91 * 24);
  expect(await swept(folder, 1024)).toEqual([]);
});
