import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readConfig } from "../../src/settings/config.js";
import { readEnvironment, slackTokens } from "../../src/settings/environment.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";

function saved(name: string, content: string | Buffer, folder = temporaryFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const asOnWindows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

describe(".env", () => {
  const text =
    'SLACK_BOT_TOKEN=xoxb-1\nexport PORT = 8080 # for the probe\nOPENAI_API_KEY="sk-2"\nREDIS_URL=\n';

  test.for([text, asOnWindows(text)])("reads the same however it was saved (%#)", (content) => {
    expect(readEnvironment({}, saved(".env", content)).variables).toEqual({
      SLACK_BOT_TOKEN: "xoxb-1",
      PORT: "8080",
      OPENAI_API_KEY: "sk-2",
    });
  });

  test("gives way to the process's own variables", () => {
    expect(readEnvironment({ PORT: "9" }, saved(".env", text)).port).toBe(9);
  });

  test("is refused in UTF-16, which would otherwise read as empty", () => {
    const file = saved(".env", Buffer.from(`\uFEFF${text}`, "utf16le"));
    expect(() => readEnvironment({}, file)).toThrow(`${file} is not UTF-8 text; save it as UTF-8.`);
  });

  test("is passed over if it is a folder", () => {
    const folder = join(temporaryFolder(), ".env");
    mkdirSync(folder);
    expect(readEnvironment({}, folder).variables).toEqual({});
  });

  test("sets nothing while it is a copy of the example", () => {
    expect(readEnvironment({}, join(projectRoot, ".env.example")).variables).toEqual({});
  });
});

describe("variables", () => {
  test.for([
    ["PORT", "80a", "PORT must be a number from 0 to 65535."],
    ["LOG_LEVEL", "loud", "LOG_LEVEL must be one of silent, fatal, error, warn, info, debug, trace."],
    ["REDIS_URL", ":secret@cache", "REDIS_URL must be an address that starts with redis:// or rediss://."],
  ] as const)("a wrong %s is named, and its value is not repeated", ([name, value, message]) => {
    expect(() => readEnvironment({ [name]: value }, saved(".env", ""))).toThrow(
      expect.objectContaining({ message }),
    );
  });

  test("the Slack tokens choose the mode", () => {
    const [bot, app, secret] = [
      { SLACK_BOT_TOKEN: "b" },
      { SLACK_APP_TOKEN: "a" },
      { SLACK_SIGNING_SECRET: "s" },
    ];
    expect(slackTokens({})).toBeNull();
    expect(slackTokens({ ...bot, ...secret })?.connection).toEqual({ signingSecret: "s" });
    expect(slackTokens({ ...bot, ...app, ...secret })?.connection).toEqual({ appToken: "a" });
    expect(() => slackTokens(bot)).toThrow("SLACK_APP_TOKEN is missing");
    expect(() => slackTokens(app)).toThrow("SLACK_BOT_TOKEN is missing");
    expect(() => slackTokens(secret)).toThrow("SLACK_BOT_TOKEN is missing");
  });
});

describe("tiller.yml", () => {
  const text = `limits:
  roundsPerStep: 6
repositories:
  app:
    path: app
    channels: ["#general"]
    setup: |
      npm ci
      npm run build
`;

  test.for([text, asOnWindows(text), `# Ours\n${text}`.replaceAll("\n", "\r")])(
    "reads the same however it was saved (%#)",
    (content) => {
      const folder = temporaryFolder();
      expect(readConfig(saved("tiller.yml", content, folder))).toMatchObject({
        limits: { roundsPerStep: 6, stepsAtOnce: 4 },
        repositories: { app: { path: join(folder, "app"), setup: "npm ci\nnpm run build" } },
      });
    },
  );

  test("with everything commented out gives the defaults", () => {
    const defaults = readConfig(saved("tiller.yml", ""));
    expect(readConfig(saved("tiller.yml", "limits:\n#  roundsPerStep: 6\n"))).toEqual(defaults);
    expect(defaults.retentionDays).toBeUndefined();
  });

  test.for<[string, string, RegExp]>([
    ["a misspelt key", "limits:\n  rounds: 3\n", /:2: limits\.rounds: .*Allowed here: .*roundsPerStep/],
    ["a misspelt section", "\nlimit: {}\n", /:2: limit: .*Allowed here: models, limits/],
    [
      "a wrong choice",
      `${text}    sandbox: docker\n`,
      /:10: repositories\.app\.sandbox: .*"native"\|"embedded"/,
    ],
    ["a period of nothing", "retentionDays: 0\n", /:1: retentionDays: .*>0/],
    ["a name for an id", "approvers:\n  C1: [maria]\n", /:2: approvers\.C1\[0\]: Use a member id/],
    ["an unquoted channel", "lessons:\n  share:\n    - #general\n", /:3: lessons\.share\[0\]: .*Quote/],
    ["a tab", "limits:\n\troundsPerStep: 3\n", /:2: Tabs .*Indent with spaces/],
    ["a repeated key", "retentionDays: 1\nretentionDays: 2\n", /:2: Map keys must be unique/],
    [
      "an action on no repository",
      `${text}actions:\n  ship: { command: make, repository: web, approvers: [U1] }\n`,
      /:11: actions\.ship\.repository: Name one of the repositories: app\./,
    ],
    ["a missing prompts folder", "prompts: ours\n", /ours, which is not a folder/],
  ])("%s is reported with its place", ([, content, message]) => {
    expect(() => readConfig(saved("tiller.yml", content))).toThrow(message);
  });

  test("must be there if TILLER_CONFIG names it", () => {
    expect(() => readConfig(join(temporaryFolder(), "gone.yml"))).toThrow(/TILLER_CONFIG .*does not exist/);
  });

  test("has the keys and the defaults that the manual gives", () => {
    const manual = readFileSync(join(projectRoot, "docs/configuration.md"), "utf8");
    const config = readConfig(saved("tiller.yml", "prompts: .\nretentionDays: 1\n"));
    for (const key of Object.keys(config)) expect(manual).toContain(`\`${key}\``);
    for (const [key, value] of Object.entries(config.limits))
      expect(manual).toContain(`| \`${key}\` | ${value} |`);
  });
});
