import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { git } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot, runTiller, startTiller } from "../support/tiller.js";
import { acceptLeavePolicy } from "../support/commands.js";

const execute = promisify(execFile);
const quietly = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];

/** A repository of the work tree as it stands, without what git ignores, such as `dist`. */
function snapshotUrl() {
  const folder = temporaryFolder();
  git(folder, ["init"]);
  git(folder, ["--work-tree", projectRoot, "add", "--all"]);
  git(folder, ["commit", "--quiet", "--message", "Snapshot"]);
  return `git+${pathToFileURL(folder).href}`;
}

async function fromTarball(cwd: string) {
  const { stdout } = await execute("npm", ["pack", "--pack-destination", cwd, ...quietly], {
    cwd: projectRoot,
  });
  const tarball = join(cwd, stdout.trim().split("\n").at(-1)!);
  await execute("npm", ["install", "--global", "--prefix", cwd, tarball, ...quietly], { cwd });
  return join(cwd, "bin/tiller");
}

async function fromGit(cwd: string) {
  await execute("npm", ["install", "--prefix", cwd, snapshotUrl(), ...quietly], { cwd });
  return join(cwd, "node_modules/.bin/tiller");
}

test.for([
  ["npm pack", fromTarball],
  ["a git URL", fromGit],
] as const)("installed from %s, Tiller does the main job", async ([, install]) => {
  const program = await install(temporaryFolder());
  const cwd = temporaryFolder();
  expect((await execute(program, ["manifest"], { cwd })).stdout).toContain("command: /tiller");

  const thread = await acceptLeavePolicy(await startTiller({ program }));
  expect(await thread.file(/^leave-policy\.md$/)).toContain("Exactly 3 days needs only your manager.");

  const [address] = await runTiller(["start"], { PORT: "0" }, cwd, program).printed(/http:\/\/127\S+/);
  for (const url of [address, new URL("/main.js", address)]) expect((await fetch(url)).status).toBe(200);
});
