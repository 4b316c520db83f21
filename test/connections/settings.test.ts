import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Connections, withVariables } from "../../src/tools/connections/settings.js";

test("every setting in the docs is accepted", () => {
  const page = readFileSync(new URL("../../docs/connections.md", import.meta.url), "utf8");
  const names = [...page.matchAll(/```yaml\n(.*?)```/gs)].flatMap(([, block]) =>
    Object.keys(Connections.parse(parse(block).connections)),
  );
  expect(names).toEqual(expect.arrayContaining(["linear", "jira", "sentry", "notion", "github"]));
});

test("an entry from a vendor's page is off everywhere, and takes each form of variable", () => {
  const args = ["${A}", "${env:A}", "${A:-other}", "${B:-other}", 8080];
  const { notionApi } = Connections.parse({ notionApi: { command: "npx", args } });
  expect(notionApi).toMatchObject({ channels: [], readOnly: [] });
  expect(withVariables("notionApi", notionApi, { A: "a" }).args).toEqual(["a", "a", "a", "other", "8080"]);
  expect(() => withVariables("notionApi", notionApi, {})).toThrow(/connections.notionApi .* needs A/);
});

test.each([
  [{ mcpServers: { a: { command: "a" } } }, /Leave out the mcpServers line/],
  [{ web: { command: "a" } }, /not web/],
  [{ a: {} }, /Give either command/],
  [{ a: { url: "https://example.com", type: "sse" } }, /sse transport is not supported/],
  [{ a: { url: "https://example.com", env: { A: "a" } } }, /args and env with command/],
  [{ a: { url: "https://example.com", headers: { A: "${input:token}" } } }, /Set a variable/],
])("%j is refused with its remedy", (connections, remedy) => {
  expect(() => Connections.parse(connections)).toThrow(remedy);
});
