import { expect, test } from "vitest";
import { readConfig } from "../../src/settings/config.js";
import { openLog, secretsOf } from "../../src/cli/log.js";

function logAt(level: string, secrets: string[] = []) {
  const lines: string[] = [];
  return { lines, logger: openLog(level, secrets, { write: (line) => void lines.push(line) }) };
}

test("keys, passwords in addresses and an action's variables are hidden wherever they appear", () => {
  const action = { command: "make", description: "", repository: "app", approvers: [], hosts: [] };
  const config = { ...readConfig(undefined), actions: { ship: { ...action, env: ["DEPLOY_LOGIN"] } } };
  const variables = {
    OPENAI_API_KEY: "sk-dummy-key",
    REDIS_URL: "redis://tiller:dummy-password@127.0.0.1",
    DEPLOY_LOGIN: 'dummy"login',
    LANG: "en_GB.UTF-8",
  };
  const { lines, logger } = logAt("trace", secretsOf(variables, config));

  logger.info({ variables }, "It sent sk-dummy-key");

  expect(JSON.parse(lines[0]!)).toMatchObject({
    msg: "It sent [hidden]",
    variables: {
      OPENAI_API_KEY: "[hidden]",
      REDIS_URL: "redis://tiller:[hidden]@127.0.0.1",
      DEPLOY_LOGIN: "[hidden]",
      LANG: "en_GB.UTF-8",
    },
  });
});

test("an unknown error gives its place, its message only at the debug level, and never what it carries", () => {
  const cause = new SyntaxError('"Maria is on leave" is not valid JSON');
  const err = Object.assign(new Error("Maria's request failed", { cause }), { body: "her salary" });
  const [usual, detailed] = [logAt("info"), logAt("debug")];

  for (const { logger } of [usual, detailed]) logger.error({ err }, "It failed");

  expect(usual.lines[0]).toMatch(/log\.test\.ts.*SyntaxError/);
  expect(usual.lines[0]).not.toMatch(/Maria|salary/);
  expect(detailed.lines[0]).toContain("Maria is on leave");
  expect(detailed.lines[0]).not.toContain("salary");
});
