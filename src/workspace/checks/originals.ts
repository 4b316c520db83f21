import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Overrides } from "../copies/overrides.js";
import type { FileSet } from "../file-set.js";
import { isDependency, isManifest, isTest } from "../paths.js";
import { programsOf, readJson } from "./scripts.js";

const settingsFile =
  /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|Rakefile|(tox|pytest|mypy)\.ini|\.?(pytest|ruff)\.toml|(noxfile|conftest|sitecustomize|usercustomize)\.py|\.(npmrc|yarnrc(\.yml)?|flake8|pylintrc|coveragerc|rspec|taprc)|\.(mocha|eslint|prettier|babel|swc|c8|nyc)(rc|ignore)(\.\w+)?|(jest|vite|vitest|playwright|karma|ava|babel|eslint|prettier|node)\.([\w-]+\.)?(config|conf|setup|workspace)\.\w+|setupTests\.\w+|tsconfig[\w.-]*\.json|biome\.jsonc?|\.golangci\.\w+|phpunit\.xml(\.dist)?|\.cargo\/config(\.toml)?|__mocks__\/.*)$/;
/** The keys of a package.json that decide how checks run. The rest, such as `exports`, belongs to the code. */
const packageSettings =
  "scripts config workspaces jest mocha ava tap c8 nyc babel eslintConfig prettier".split(" ");
const pythonSettings =
  /^\[(?:tool[.:])?(?:pytest|tox|coverage|mypy|ruff|flake8|pylint|pyright|black)\b.*(?:\n(?!\[).*)*/gm;
const testHelper = /(^|\/)(test[-_]?(utils?|helpers?|support|setup)|__fixtures__)[./]/i;
/** Rust keeps a file's unit tests in a module at its end. */
const rustTests = /^#\[cfg\(test\)\]\s*mod \w+ \{[\s\S]*/m;
const loadedByPath = /\.(?:[cm]?[jt]sx?|py|rb|php|json)$/;
const maxRenames = 50;

/** Whether a changed file is a test, or decides how this command runs. */
export async function harnessOf(
  files: FileSet,
  command: string,
): Promise<(path: string) => "test" | "runner" | null> {
  const base = files.only(() => false);
  const runners = await programsOf(command, base);
  for (const { path } of files.entries()) {
    if (!/(^|\/)(pyproject\.toml|setup\.cfg)$/.test(path)) continue;
    const settings = async (from: FileSet): Promise<unknown> =>
      String(await from.read(path))
        .match(pythonSettings)
        ?.map((section) => section.trim());
    if (!isDeepStrictEqual(await settings(base), await settings(files))) runners.add(path);
  }
  return (path) => {
    if (runners.has(path) || settingsFile.test(path) || isDependency(path)) return "runner";
    if (isManifest(path)) return null;
    if (testHelper.test(path) && base.version(path)) return "test";
    // A new folder such as src/spec may be part of the product, which must stay whole.
    const mayBeProduct = !base.version(path) && /\/specs?\//.test(path) && !isTest(posix.basename(path));
    return isTest(path) && !mayBeProduct ? "test" : null;
  };
}

export interface Originals {
  files: FileSet;
  overrides: Overrides;
}

/** The new code under the base's runner, and with `tests` its tests too. Null if they are the same as the change's. */
export async function originals(
  files: FileSet,
  command: string,
  { tests }: { tests: boolean },
): Promise<Originals | null> {
  const roleOf = await harnessOf(files, command);
  const isRestored = (path: string): boolean =>
    roleOf(path) === "runner" || (tests && roleOf(path) === "test");
  const restored = files.only(({ path }) => !isRestored(path));
  const partly = [...(await originalPackages(files)), ...(tests ? await originalRustTests(restored) : [])];
  if (restored.entries().length === files.entries().length && partly.length === 0) return null;
  return { files: restored, overrides: [...partly, ...(await renames(restored))] };
}

async function originalPackages(files: FileSet): Promise<Overrides> {
  const base = files.only(() => false);
  const overrides: Overrides = [];
  for (const { path, blob } of files.entries()) {
    if (posix.basename(path) !== "package.json" || blob === null || !base.version(path)) continue;
    const [before, now] = [await readJson(base, path), await readJson(files, path)];
    if (packageSettings.every((key) => isDeepStrictEqual(before[key], now[key]))) continue;
    const merged = { ...now, ...Object.fromEntries(packageSettings.map((key) => [key, before[key]])) };
    const indent = /^[ \t]+/m.exec(String(await base.read(path)))?.[0];
    overrides.push({ path, text: `${JSON.stringify(merged, null, indent)}\n` });
  }
  return overrides;
}

async function originalRustTests(files: FileSet): Promise<Overrides> {
  const base = files.only(() => false);
  const overrides: Overrides = [];
  for (const { path, blob } of files.entries()) {
    if (!path.endsWith(".rs") || blob === null) continue;
    const [tests] = rustTests.exec(String(await base.read(path))) ?? [];
    const now = String(await files.read(path));
    if (tests && !now.endsWith(tests)) overrides.push({ path, text: now.replace(rustTests, "") + tests });
  }
  return overrides;
}

/** The base's tests import a renamed file by its old name, so that name becomes a link to the new one. */
async function renames(files: FileSet): Promise<Overrides> {
  const base = files.only(() => false);
  const changes = files.changesSince(base).filter(({ path }) => loadedByPath.test(path));
  const withLines = (status: string, from: FileSet): Promise<{ path: string; lines: Set<string> }[]> =>
    Promise.all(
      changes
        .filter((change) => change.status === status)
        .slice(0, maxRenames)
        .map(async ({ path }) => ({
          path,
          lines: new Set(String((await from.read(path)) ?? "").match(/\S.*/g)),
        })),
    );
  const removed = await withLines("removed", base);
  const added = removed.length > 0 ? await withLines("added", files) : [];
  return removed.flatMap(({ path, lines }) => {
    const [best] = added
      .map((other) => ({ to: other.path, shared: [...lines].filter((line) => other.lines.has(line)).length }))
      .sort((a, b) => b.shared - a.shared);
    // As in git, a file that keeps half of its lines is the same file.
    return best && best.shared > 0 && best.shared * 2 >= lines.size ? { path, linkTo: best.to } : [];
  });
}

/** The change's tests over the code as it was before a fix. */
export async function withoutFix(files: FileSet, before: FileSet, command: string): Promise<FileSet> {
  const roleOf = await harnessOf(files, command);
  const old = before.only(({ kind }) => kind !== "document");
  const changes = files.changesSince(old);
  const harness = changes.filter(({ path, kind }) => kind === "test" || roleOf(path) !== null);
  const manifests = changes.filter((change) => isManifest(change.path) && !harness.includes(change));
  // New tests may need new dependencies. But where nothing else changed, those are the fix.
  const fixIsInCode = changes.length > harness.length + manifests.length;
  for (const { path } of [...harness, ...(fixIsInCode ? manifests : [])]) old.take(path, files);
  return old;
}
