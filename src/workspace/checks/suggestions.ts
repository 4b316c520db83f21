import type { Suggested } from "../../core/intake/survey.js";
import type { FileSet } from "../file-set.js";
import { scriptsOf } from "./scripts.js";

const npmHosts = ["registry.npmjs.org"];
const pythonHosts = ["pypi.org", "files.pythonhosted.org"];

/** The `setup` and `checks` that the manifests at a repository's root point to, for an operator to start from. */
export async function suggestSettings(files: FileSet): Promise<Suggested> {
  const found = [await forNode(files), await forPython(files), ...forOthers(files)];
  const all = found.filter((one) => one !== null);
  const checks = all.flatMap((one) => one.checks);
  const hasMakeTest = /^test:/m.test(String(await files.read("Makefile")));
  return {
    setup: all.flatMap(({ setup }) => setup || []).join(" && "),
    setupHosts: [...new Set(all.flatMap(({ setup, setupHosts }) => (setup ? setupHosts : [])))],
    checks: checks.length === 0 && hasMakeTest ? ["make test"] : checks,
  };
}

async function forNode(files: FileSet): Promise<Suggested | null> {
  if (!files.version("package.json")) return null;
  const scripts = await scriptsOf(files);
  // `npm init` writes a test script that only fails.
  const names = ["test", "lint", "typecheck"].filter(
    (name) => scripts.get(name)?.includes("no test specified") === false,
  );
  // Setup runs `prepare` on the base, so the tests would otherwise load what that built.
  const builds = /\b(build|compile|tsc|tsup|tshy|babel|rollup)\b/.test(scripts.get("prepare") ?? "");
  const test = (manager: string): string => `${builds ? `${manager} run prepare && ` : ""}${manager} test`;
  const using = (manager: string, setup: string, setupHosts = npmHosts): Suggested => ({
    setup,
    setupHosts,
    checks: names.map((name) => (name === "test" ? test(manager) : `${manager} run ${name}`)),
  });
  if (files.version("pnpm-lock.yaml")) return using("pnpm", "pnpm install --frozen-lockfile");
  if (files.version("yarn.lock")) return using("yarn", "yarn install", [...npmHosts, "registry.yarnpkg.com"]);
  if (files.version("package-lock.json")) return using("npm", "npm ci");
  const hasDependencies = /"(?:devD|d)ependencies"/.test(String(await files.read("package.json")));
  return using("npm", hasDependencies ? "npm install" : "");
}

async function forPython(files: FileSet): Promise<Suggested | null> {
  const lists = files.paths().filter((path) => /^[\w-]*requirements[\w-]*\.txt$/.test(path));
  const pyproject = String(await files.read("pyproject.toml"));
  const extra = testListIn(pyproject, "project.optional-dependencies");
  const group = testListIn(pyproject, "dependency-groups");
  const isProject = ["pyproject.toml", "setup.py"].some((path) => files.version(path));
  const wanted = [
    ...lists.map((path) => `-r ${path}`),
    ...(isProject ? [extra ? `-e '.[${extra}]'` : "-e ."] : []),
    ...(group ? [`--group ${group}`] : []),
  ];
  if (wanted.length === 0) return null;
  // Only a recent pip knows groups. Pytest also runs the tests that are written for unittest.
  return {
    setup: `python3 -m venv ${group ? "--upgrade-deps " : ""}.venv && .venv/bin/pip install ${wanted.join(" ")} pytest`,
    setupHosts: pythonHosts,
    checks: [".venv/bin/python -m pytest"],
  };
}

/** The name of the list in a table of pyproject.toml that holds what the tests need. */
function testListIn(pyproject: string, table: string): string | undefined {
  const text = pyproject.split(/^(?=\[)/m).find((part) => part.startsWith(`[${table}]`)) ?? "";
  return ["test", "tests", "testing", "dev"].find((name) => new RegExp(`^${name} *=`, "m").test(text));
}

function forOthers(files: FileSet): Suggested[] {
  const gradle: Suggested = {
    // Gradle fetches a test's libraries only when it runs. A failing test is for the check to report.
    setup: "gradle testClasses && (gradle --continue test || true) && gradle clean && gradle --stop",
    setupHosts: ["repo.maven.apache.org", "plugins.gradle.org"],
    checks: ["gradle --no-daemon --offline --continue test"],
  };
  const byManifest: Record<string, Suggested> = {
    "go.mod": {
      // Compiling fills the build cache, without which every check would compile the standard library.
      setup: "go mod download && (go test -run '^$' ./... || true)",
      setupHosts: ["proxy.golang.org", "sum.golang.org"],
      checks: ["go test ./..."],
    },
    "Cargo.toml": {
      // The dependencies are then built for every check, even if the crate itself does not compile.
      // The base's programs go, or a test that starts one by its path could pass on it.
      setup:
        "cargo fetch && (cargo test --no-run; find target/debug target/debug/examples -maxdepth 1 -type f -delete; true)",
      setupHosts: ["index.crates.io", "static.crates.io"],
      checks: ["cargo test --offline --no-fail-fast"],
    },
    "pom.xml": {
      // Maven fetches its test runner only when a test runs.
      setup: "mvn -B -Dmaven.test.failure.ignore test && mvn -B clean",
      setupHosts: ["repo.maven.apache.org"],
      checks: ["mvn -B -o test"],
    },
    "build.gradle": gradle,
    "build.gradle.kts": gradle,
    "settings.gradle": gradle,
    "settings.gradle.kts": gradle,
  };
  const found = Object.entries(byManifest).filter(([manifest]) => files.version(manifest));
  return [...new Set(found.map(([, suggested]) => suggested))];
}
