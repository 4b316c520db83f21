import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { SetupError } from "../core/setup-error.js";
import { type Files, Script, type SuiteTask } from "./suite.js";
import { isPlainPath } from "../workspace/paths.js";
import { parseSettings } from "../settings/settings-file.js";

const maxFolderBytes = 5_000_000;

/** Each folder of a suite is one task. */
export function readSuite(folder: string): SuiteTask[] {
  const names = isFolder(folder) ? readdirSync(folder).sort() : [];
  const tasks = names.filter((name) => !name.startsWith(".") && isFolder(join(folder, name)));
  if (tasks.length === 0 || existsSync(join(folder, "task.yml")))
    throw new SetupError(
      `${folder} is not a suite: give --suite a folder that has one folder for each task.`,
    );
  return tasks.map((name) => readTask(name, join(folder, name)));
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function readTask(name: string, folder: string): SuiteTask {
  if (!/^[a-z0-9][a-z0-9-]{0,39}$/.test(name))
    throw new SetupError(
      `Rename ${folder}: a task's name is up to 40 lower-case letters, digits or hyphens.`,
    );
  const needed = ["task.yml", "checks.mjs", "reference", "wrong"];
  const missing = needed.find((part) => !existsSync(join(folder, part)));
  if (missing) throw new SetupError(`${join(folder, missing)} is missing; a task has ${needed.join(", ")}.`);
  const script = join(folder, "task.yml");
  return {
    ...parseSettings(script, readFileSync(script), Script),
    name,
    checks: readFileSync(join(folder, "checks.mjs")),
    repository: readFolder(join(folder, "repository")),
    attachments: readFolder(join(folder, "attachments")),
    reference: readFolder(join(folder, "reference")),
    wrong: readFolder(join(folder, "wrong")),
  };
}

/** Every regular file at any depth, in order and without git's own; none if there is no such folder. */
export function readFolder(folder: string): Files {
  const entries = isFolder(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, "/"))
    .filter(isPlainPath)
    .sort();
  if (paths.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0) > maxFolderBytes)
    throw new SetupError(
      `${folder} holds more than ${maxFolderBytes / 1e6} MB; take out what an eval does not need.`,
    );
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path))]));
}
