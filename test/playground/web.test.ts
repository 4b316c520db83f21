import { request } from "undici";
import { expect, it, onTestFinished } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { startPlaygroundWeb } from "../../src/playground/web.js";
import { open } from "./slack/connect.js";

async function start() {
  const { slack } = await open();
  const options = { slack, examples: [], playback: false };
  const web = await startPlaygroundWeb({ ...options, port: 0 });
  onTestFinished(web.close);
  const url = new URL(web.url);
  const send = async (headers: Record<string, string>, search = url.search) => {
    const body = JSON.stringify({ type: "send", channel: slack.channels.general, text: "hello" });
    return (await request(`${url.origin}/act${search}`, { method: "POST", headers, body })).statusCode;
  };
  return { slack, options, url, send };
}

it("refuses another host, another origin and a missing or wrong token", async () => {
  const { slack, url, send } = await start();
  expect(await send({ host: "localhost.example.test" })).toBe(403);
  expect(await send({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await send({}, "")).toBe(401);
  expect(await send({}, `?token=${"0".repeat(32)}`)).toBe(401);
  for (const path of ["/", "/snapshots", "/file"]) expect((await fetch(url.origin + path)).status).toBe(401);
  expect(slack.messages()).toEqual([]);
});

it("answers under the port that a container publishes it on", async () => {
  const { slack, send } = await start();
  expect(await send({ host: "localhost:8080", origin: "http://localhost:8080" })).toBe(200);
  expect(slack.messages()).toHaveLength(1);
});

it("never serves an upload as a page", async () => {
  const { slack, url } = await start();
  const { files } = slack.say({ files: [{ name: "a.html", mimetype: "text/html", content: "<p>" }] });
  const { headers } = await fetch(`${url.origin}/file${url.search}&id=${files![0]!.id}`);
  expect(headers.get("content-type")).toBe("application/octet-stream");
  expect(headers.get("content-security-policy")).toContain("default-src 'none'");
});

it("names the setting when its port is taken", async () => {
  const { options, url } = await start();
  const second = startPlaygroundWeb({ ...options, port: Number(url.port) });
  await expect(second).rejects.toThrow(SetupError);
  await expect(second).rejects.toThrow("set PORT");
});

it("/invite @Tiller adds it to a channel, as Tiller advises", async () => {
  const { slack, url } = await start();
  const channel = slack.channels.general;
  slack.kick(channel);
  const body = JSON.stringify({ type: "send", channel, text: "/invite @Tiller" });
  expect(await (await fetch(`${url.origin}/act${url.search}`, { method: "POST", body })).json()).toEqual({});
  expect(slack.team.channel(channel).members).toContain(slack.botUserId);
});
