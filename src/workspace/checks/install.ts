import { posix } from "node:path";
import type { FileSet } from "../file-set.js";
import { isManifest } from "../paths.js";
import { readJson } from "./scripts.js";

const installScript = /^(?:(?:pre|post)?(?:install|prepare)|prepublish|dependencies)$/;
export const dependencyLists = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "overrides",
  "resolutions",
];
/** Anything but a version from the registry: a path, an address, an alias or a repository. */
const otherSource = /^(?!workspace:|catalog:).*[:/]/;
const otherPythonSource =
  /^\s*(?:-e\b|--?(?:i|f|index-url|extra-index-url|find-links)\b|\.{1,2}\/|[^#]*(?:@ *\w+[+:]|^\w+[+:]\S*\/))/;
/** A line of setup.py that holds only requirements or a version. */
const onlyData = /^\s*(?:\w+\s*=\s*)?(?:[[\](),\s]|"[^"]*"|'[^']*')*$/;

/**
 * Setup installs from the change's manifests, so through them a change could replace the test runner itself.
 * These are the manifests that do more than ask the registry for other packages or versions.
 */
export async function alteredInstalls(files: FileSet): Promise<string[]> {
  if (!files.base?.mirror.settings.setup) return [];
  const base = files.only(() => false);
  const altered: string[] = [];
  for (const { path, blob } of files.entries()) {
    if (blob === null || !isManifest(path)) continue;
    const known = new Set(await powersOf(base, path));
    if ((await powersOf(files, path)).some((power) => !known.has(power))) altered.push(path);
  }
  return altered;
}

async function powersOf(files: FileSet, path: string): Promise<string[]> {
  const name = posix.basename(path);
  if (name === "package.json") {
    const manifest = await readJson(files, path);
    const entries = (key: string): [string, unknown][] => Object.entries(manifest[key] ?? {});
    return [
      ...entries("scripts").filter(([script]) => installScript.test(script)),
      ...dependencyLists
        .flatMap(entries)
        .filter(([, source]) => otherSource.test(JSON.stringify(source).slice(1))),
    ].map((entry) => JSON.stringify(entry));
  }
  const text = String((await files.read(path)) ?? "");
  // A lockfile can take a package from elsewhere, or give it another package's archive.
  if (name === "package-lock.json") {
    const resolved = text.matchAll(/node_modules\/((?:@[^/"]+\/)?[^/"]+)": \{[^{}]*?"resolved": "([^"]*)"/g);
    return [...resolved].flatMap(([, dependency, url = ""]) =>
      url.startsWith("http") && url.includes(`/${dependency}/-/`) ? [] : `${dependency} ${url}`,
    );
  }
  if (name === "setup.py") return text.split("\n").filter((line) => !onlyData.test(line));
  return name.endsWith(".txt") ? text.split("\n").filter((line) => otherPythonSource.test(line)) : [];
}
