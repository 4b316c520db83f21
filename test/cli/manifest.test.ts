import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { temporaryFolder } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";
import { refusal, run } from "../support/commands.js";

const manifest = (...args: string[]) => run(["manifest", ...args], {}, temporaryFolder());

test("the output and its link both hold the shipped manifest", async () => {
  const shipped = parse(readFileSync(join(projectRoot, "manifest.yml"), "utf8"));
  const { stdout } = await manifest();
  const link = new URL(/https:\/\/api\.slack\.com\/apps\?new_app=1\S+/.exec(stdout)![0]);

  expect(parse(stdout)).toEqual(shipped);
  expect(JSON.parse(link.searchParams.get("manifest_json")!)).toEqual(shipped);
});

test("--url turns Socket Mode off and gives Slack the address in all three places", async () => {
  const { stdout } = await manifest("--json", "--url", "https://example.com/tiller/");
  const url = "https://example.com/tiller/slack/events";

  expect(JSON.parse(stdout)).toMatchObject({
    features: { slash_commands: [{ url }] },
    settings: {
      socket_mode_enabled: false,
      interactivity: { request_url: url },
      event_subscriptions: { request_url: url },
    },
  });
  expect(await manifest("--url", "example.com")).toEqual(refusal(/--url must be the https:/));
});
