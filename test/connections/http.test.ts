import { expect, onTestFinished, test } from "vitest";
import { say } from "../../src/text/sentence.js";
import { helpDeskToken, listenOnLoopback, startHelpDesk, text } from "../support/help-desk.js";
import { connected } from "./connected.js";

const comment = { id: "T-1", text: "Fixed." };
const isCall = (body: string) => body.includes('"tools/call"');

async function helpDesk(settings: object = {}, more?: Parameters<typeof startHelpDesk>[0]) {
  const desk = await startHelpDesk(more);
  onTestFinished(desk.close);
  return { desk, ...connected({ ...desk.settings, ...settings }, desk.env) };
}

test("a tool's own hint grants nothing, and asking for a call sends nothing", async () => {
  const { desk, connection, read, ask } = await helpDesk();
  expect(await read("get_ticket", { id: "T-1" })).toMatchObject({ output: desk.ticket, used: "desk" });
  expect(await read("add_comment", comment)).toMatchObject({ failed: true });
  const { asks } = await ask("add_comment", comment);
  expect(desk.comments).toEqual([]);
  await connection.change(asks!.tool, JSON.parse(asks!.json));
  expect(desk.comments).toEqual([comment]);
});

test("arguments are shown in one order, with nothing invisible, or are refused for their length", async () => {
  const { ask } = await helpDesk();
  const hidden = { text: "a\u200b\u202e\u{e0041}字", id: "T-1" };
  const { json } = (await ask("add_comment", hidden)).asks!;
  expect(json).toBe('{\n  "id": "T-1",\n  "text": "a\\u200b\\u202e\\udb40\\udc41字"\n}');
  expect(JSON.parse(json)).toEqual(hidden);
  expect((await ask("add_comment", { id: "T-1", text: "x".repeat(9000) })).output).toContain("Shorten them");
});

test("a call that times out is unknown, and was sent once", async () => {
  const { desk, connection } = await helpDesk({ timeoutSeconds: 3 });
  desk.onComment = () => new Promise(() => {});
  const changed = await connection.change("add_comment", comment);
  expect(changed.outcome).toBe("unknown");
  expect("cause" in changed && say(changed.cause)).toContain("connections.desk.timeoutSeconds");
  expect(desk.comments).toEqual([comment]);
});

test.each([
  [502, "unknown"],
  [408, "unknown"],
  [403, "failed"],
  [429, "failed"],
])("a call that is answered with %d is %s, and was sent once", async (status, outcome) => {
  const { desk, connection } = await helpDesk();
  let sent = 0;
  desk.intercept = (body) => (isCall(body) ? (sent++, new Response("No.", { status })) : undefined);
  expect([(await connection.change("add_comment", comment)).outcome, sent]).toEqual([outcome, 1]);
});

test("a server that is down fails a call before it is sent, and is used again once it is back", async () => {
  const { desk, connection, read } = await helpDesk();
  await read("get_ticket", { id: "T-1" });
  desk.intercept = () => new Response("Down.", { status: 503 });
  expect(await connection.change("add_comment", comment)).toMatchObject({ outcome: "failed" });
  desk.intercept = () => undefined;
  expect(await read("get_ticket", { id: "T-1" })).toMatchObject({ failed: false });
});

test("one task's failed request does not cut short another's approved call", async () => {
  const { desk, connection, find } = await helpDesk();
  desk.onComment = async () => {
    desk.intercept = () => new Response("Busy.", { status: 503 });
    expect(await find("")).toMatchObject({ failed: true });
  };
  expect(await connection.change("add_comment", comment)).toMatchObject({ outcome: "succeeded" });
});

test("a huge result fails alone, and a hundred tools are described six at a time", async () => {
  const { find, read } = await helpDesk({ readOnly: ["huge", "get_ticket"] }, (server) => {
    server.registerTool("huge", {}, () => text("x".repeat(11e6)));
    for (let n = 0; n < 100; n++)
      server.registerTool(`report.${n}`, { description: "A report." }, () => text(""));
  });
  expect(await read("huge")).toMatchObject({
    failed: true,
    output: expect.stringMatching(/is over \d+ bytes/),
  });
  expect(await read("get_ticket", { id: "T-1" })).toMatchObject({ failed: false });
  const { output } = await find("report.77");
  expect(output).toMatch(/^## report\.77 /);
  expect(output.match(/^## /gm)).toHaveLength(6);
});

test("a refused token is reported without the token", async () => {
  const { desk } = await helpDesk();
  const { output } = await connected(desk.settings, { HELP_DESK: "dummy-wrong-token" }).find("");
  expect(output).toMatch(/cannot be reached.*401/);
  expect(output).not.toContain("dummy-wrong-token");
});

test("a redirect to another origin is not followed", async () => {
  const { desk, read } = await helpDesk({ headers: { Authorization: `Bearer ${helpDeskToken}` } });
  let reached = 0;
  const other = await listenOnLoopback((_request, response) => response.end(String(++reached)));
  onTestFinished(other.close);
  desk.intercept = (body) => (isCall(body) ? Response.redirect(other.url, 307) : undefined);
  expect([(await read("get_ticket", { id: "T-1" })).failed, reached]).toEqual([true, 0]);
});
