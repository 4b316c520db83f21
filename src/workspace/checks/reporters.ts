import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

// Several runners name only their failures. These settings make them name every test, while the
// repository's command stays as it is. Where a command overrides them, its passes are only counted.

/** In the copy that a check runs in. */
export const reportFolder = ".tiller-reports";

/** A file that a command wrote, which may hold its tests. */
export interface ReportFile {
  path: string;
  text: string;
}

/** Node loads this before every program. Runs that a test itself starts are left alone. */
const nodePreload = String.raw`
const folder = process.env.TILLER_REPORTS;
const runner = /[\\/](vitest|jest)(?:\.m?js)?$/.exec(process.argv[1] || "");
if (folder && runner) {
  delete process.env.TILLER_REPORTS;
  const has = (pattern) => process.argv.slice(2).some((word) => pattern.test(word));
  const file = folder + "/" + runner[1] + "-" + process.pid + ".report";
  if (!has(/^(--json|--outputFile(=.*|\.json.*)?|--|--version|--listTests|bench|list)$/)) {
    require("fs").mkdirSync(folder, { recursive: true });
    if (runner[1] === "jest") process.argv.push("--json", "--outputFile=" + file);
    else {
      if (!has(/^--reporter/)) process.argv.push("--reporter=default");
      process.argv.push("--reporter=json", "--outputFile.json=" + file);
    }
  }
}
`;

/** Python loads this before every program. It then gives way to any other module of its name. */
const sitecustomize = `
import os, sys

if "test" in " ".join(getattr(sys, "orig_argv", ["test"])) and os.environ.get("TILLER_REPORTS"):
    import unittest

    def run(self, test, run=unittest.TextTestRunner.run):
        if os.environ.pop("TILLER_REPORTS", None):
            self.verbosity = 2
        return run(self, test)

    unittest.TextTestRunner.run = run

sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
`;

/** Gives the folder that they are in. */
export async function writeReporters(parent: string): Promise<string> {
  const folder = join(parent, "reporters");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "preload.cjs"), nodePreload);
  await writeFile(join(folder, "sitecustomize.py"), sitecustomize);
  return folder;
}

/** The command, with the settings before it. It must be able to read `folder`, where they were written. */
export function withReporters(command: string, folder: string): string {
  const quoted = `'${folder.replaceAll("'", "'\\''")}'`;
  const settings = [
    `TILLER_REPORTS="$PWD/${reportFolder}"`,
    `NODE_OPTIONS="$NODE_OPTIONS --require \\""${quoted}'/preload.cjs"'`,
    `PYTHONPATH=${quoted}"\${PYTHONPATH:+:$PYTHONPATH}"`,
    `PYTEST_ADDOPTS="$PYTEST_ADDOPTS --junitxml=\\"$PWD/${reportFolder}/pytest.report\\""`,
    `GOFLAGS="$GOFLAGS -v"`,
  ];
  return `export ${settings.join(" ")}; ${command}`;
}
