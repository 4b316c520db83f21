import { describe, expect, it } from "vitest";
import { lacks, onPath } from "../support/needs.js";
import { type Files, temporaryRepository } from "../support/repository.js";
import { edit, lacksNative, startTask } from "../workspace/task.js";

// Each runner has its usual command. Both tests are in one file, and the change loses one and weakens the other.
// Go is left out: with an empty build cache, each of its runs compiles the standard library.

interface Runner {
  needs: [program: string, install: string];
  command: string;
  files: Files;
  edits: [path: string, oldText: string, newText: string][];
}

const runners: Record<string, Runner> = {
  pytest: {
    needs: ["pytest", "pip install pytest"],
    command: "python3 -m pytest",
    files: {
      "a.py": "n = 1\n",
      "test_a.py": "import a\ndef test_one(): assert a.n == 1\ndef test_gone(): pass\n",
    },
    edits: [
      ["a.py", "1", "2"],
      ["test_a.py", "== 1\ndef test_gone", "> 0\ndef test_other"],
    ],
  },
  cargo: {
    needs: ["cargo", "apt-get install cargo"],
    command: "cargo test --lib",
    files: {
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
      "src/lib.rs":
        "pub const N: u8 = 1;\n#[cfg(test)]\nmod tests {\n#[test] fn is_one() { assert!(super::N == 1) }\n#[test] fn is_gone() {}\n}\n",
    },
    edits: [
      ["src/lib.rs", "= 1;", "= 2;"],
      ["src/lib.rs", "== 1", "> 0"],
      ["src/lib.rs", "_gone", "_other"],
    ],
  },
};

describe.skipIf(await lacksNative())("the usual test command", () => {
  for (const [name, { needs, command, files, edits }] of Object.entries(runners)) {
    it.skipIf(lacks(name, onPath(needs[0]), needs[1]))(
      `of ${name} is compared by name`,
      { timeout: 300_000 },
      async () => {
        const task = await startTask({
          repository: { path: temporaryRepository(files).remote, checks: [command] },
        });
        await task.batch(edits.map((change) => edit(...change)));
        expect(await task.check({ operatorChecks: true })).toMatchObject({
          runs: [{ exitCode: 0, tests: { passed: 2 } }],
          shortfalls: [
            { kind: "lost", tests: { first: [expect.stringMatching(/_gone$/)] } },
            { kind: "outdated", tests: { first: [expect.stringMatching(/_one$/)] } },
          ],
        });
      },
    );
  }
});
