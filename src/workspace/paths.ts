import { posix } from "node:path";

const maxPathBytes = 900;
const maxNameBytes = 255;

/** Also the spellings that macOS and Windows take for `.git`, which git itself refuses. */
const gitFolder = /(^|\/)(\.git|git~1)[. ]*(\/|$)/i;
const dependency = /(^|\/)(node_modules|\.venv|venv|\.tox|\.bundle|\.gradle)(\/|$)/;
const cache = /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.cache|\.npm|\.DS_Store)(\/|$)|\.pyc$/;
const test =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata|e2e)\/|(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$|[._-](test|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const automation =
  /^(\.github|\.circleci|\.buildkite|\.ci|\.husky|ci)\/|(^|\/)scripts?\/|\.sh$|(^|\/)(package\.json|Makefile|[Jj]ustfile|Rakefile|Jenkinsfile|Dockerfile|\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|(noxfile|conftest)\.py|\.npmrc|pom\.xml|(build|settings)\.gradle(\.kts)?|\.mocharc\.\w+|(jest|vite|vitest|playwright)\.config\.\w+)$/;
const manifest =
  /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|[^/]+\.lockb?|[^/]*(requirements|constraints)([^/]*|\/[^/]+)\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|Gemfile|go\.(mod|sum|work)|Cargo\.toml|composer\.json|pom\.xml|(build|settings)\.gradle(\.kts)?|gradle(-wrapper)?\.properties|gradle\.lockfile|[^/]+\.versions\.toml)$/;

/** Normalises a path inside the workspace. The workspace itself is "". */
export function parsePath(given: string): { path: string } | { problem: string } {
  const path = posix.normalize(given).replace(/^\.(\/|$)|\/$/g, "");
  const refuse = (why: string): { problem: string } => ({
    problem: `The path ${JSON.stringify(given.slice(0, 200))} ${why}`,
  });
  if (given.startsWith("/") || /^\.\.(\/|$)/.test(path)) {
    return refuse("is outside the workspace. Give a path relative to its root, such as src/index.js.");
  }
  if (/[\p{Cc}\p{Cs}\\]/u.test(path)) {
    return refuse("holds a control character or a backslash. Use plain names, with / between folders.");
  }
  if (gitFolder.test(path.replace(/\p{Cf}/gu, ""))) {
    return refuse("is in git's own folder, which is out of reach. Use the diff tool to see changes.");
  }
  const tooLong = path.split("/").some((name) => Buffer.byteLength(name) > maxNameBytes);
  if (tooLong || Buffer.byteLength(path) > maxPathBytes) return refuse("is too long. Use shorter names.");
  return { path };
}

export function isPlainPath(path: string): boolean {
  const parsed = parsePath(path);
  return "path" in parsed && parsed.path === path;
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Outermost first: "a/b/c" gives "a" and "a/b". */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export const isDependency = (path: string): boolean => dependency.test(path);
export const isCache = (path: string): boolean => cache.test(path);
export const isTest = (path: string): boolean => test.test(path);
/** A file that decides what the checks run, or what runs after a merge. */
export const isAutomation = (path: string): boolean => automation.test(path);
/** A lockfile, or a file that names dependencies. */
export const isManifest = (path: string): boolean => manifest.test(path);
