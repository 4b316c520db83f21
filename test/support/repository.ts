import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./store.js";

/** Null removes the file. */
export type Files = Record<string, string | Buffer | null>;

/** Git as a teammate would run it, without the developer's own configuration. */
export function git(folder: string, args: string[], input?: string) {
  const teammate = ["-c", "user.name=Teammate", "-c", "user.email=teammate@example.invalid"];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...teammate, ...args], { cwd: folder, env, input, stdio: "pipe" })
    .toString()
    .trim();
}

/**
 * Call inside a test. Makes a bare `remote` and a teammate's `clone`, with one commit on main.
 * `arrange` can add what `files` cannot say, such as links and modes.
 */
export function temporaryRepository(files: Files, arrange?: (clone: string) => void) {
  const folder = temporaryFolder();
  const remote = join(folder, "remote.git");
  const clone = join(folder, "clone");
  for (const args of [["--bare", remote], [clone]]) git(folder, ["init", "--initial-branch=main", ...args]);
  git(clone, ["remote", "add", "origin", remote]);

  /** Commits on the clone's current branch, pushes it, and gives the commit. */
  function commit(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(clone, path)), { recursive: true });
      if (content === null) rmSync(join(clone, path));
      else writeFileSync(join(clone, path), content);
    }
    git(clone, ["add", "--all", "--force"]);
    git(clone, ["commit", "--quiet", "--allow-empty", "--message", "Change files"]);
    git(clone, ["push", "--quiet", "origin", "HEAD"]);
    return git(clone, ["rev-parse", "HEAD"]);
  }

  arrange?.(clone);
  return { remote, clone, commit, first: commit(files) };
}
