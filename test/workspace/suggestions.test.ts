import { expect, it } from "vitest";
import { temporaryRepository } from "../support/repository.js";
import { startTask } from "./task.js";

const scripts = JSON.stringify({ scripts: { test: "vitest run", lint: "eslint ." } });
const preparing = (prepare: string) => JSON.stringify({ scripts: { prepare, test: "mocha" } });

it.each<[Record<string, string>, RegExp, string[]]>([
  [{ "package.json": scripts, "pnpm-lock.yaml": "" }, /^pnpm install/, ["pnpm test", "pnpm run lint"]],
  [
    { "package.json": preparing("tsc"), "package-lock.json": "" },
    /^npm ci$/,
    ["npm run prepare && npm test"],
  ],
  [{ "package.json": preparing("husky"), "package-lock.json": "" }, /^npm ci$/, ["npm test"]],
  [
    {
      "pyproject.toml": '[project.optional-dependencies]\ndev = []\ntests = [\n"a",\n]\n[tool.x]\ntest = 1\n',
    },
    /venv \.venv .* install -e '\.\[tests\]' pytest$/,
    [".venv/bin/python -m pytest"],
  ],
  [
    { "pyproject.toml": '[dependency-groups]\ntests = ["a"]\n' },
    /--upgrade-deps .* install -e \. --group tests pytest$/,
    [".venv/bin/python -m pytest"],
  ],
  [
    { "Cargo.toml": "", "pom.xml": "" },
    /^cargo fetch .* && mvn /,
    ["cargo test --offline --no-fail-fast", "mvn -B -o test"],
  ],
  [{ "settings.gradle.kts": "" }, /^gradle testClasses/, ["gradle --no-daemon --offline --continue test"]],
  [{ "settings.gradle": "", "build.gradle": "" }, /^gradle /, [expect.stringMatching(/^gradle /)]],
  [{ Makefile: "test:\n\ttrue\n" }, /^$/, ["make test"]],
])("suggests settings for %j", async (files, setup, checks) => {
  const { survey } = await startTask({
    repository: { path: temporaryRepository(files).remote },
    sandbox: "embedded",
  });
  expect(survey?.trial?.suggested).toMatchObject({ setup: expect.stringMatching(setup), checks });
});
