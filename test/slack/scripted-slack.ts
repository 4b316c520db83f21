import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { connectSlack } from "../../src/slack/api.js";
import { temporaryStore } from "../support/store.js";

export const logger = pino({ level: "silent" });
export const botToken = "xoxb-dummy";

/** Returns the fields of an `ok` reply, or writes the response itself and returns nothing. */
export type Route = (args: Record<string, string>, response: ServerResponse) => object | void;

export async function listen(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer((request, response) => void handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function limited(response: ServerResponse, seconds: number) {
  response.writeHead(429, { "retry-after": seconds }).end('{"ok":false,"error":"ratelimited"}');
}

/** Replies that the playground's Slack has no way to give: broken ones, Grid users, odd file hosts. */
export async function scriptedSlack(routes: Record<string, Route>) {
  const calls: string[] = [];
  const authTest: Route = () => ({
    url: "https://acme.slack.com/",
    team_id: "THOME",
    enterprise_id: "EHOME",
    user_id: "UTILLER",
    bot_id: "BTILLER",
  });
  const origin = await listen(async (request, response) => {
    const name = (request.url ?? "").replace(/^\/(api\/)?/, "");
    const args = Object.fromEntries(new URLSearchParams(await text(request)));
    calls.push(name);
    const route = request.headers.authorization
      ? { "auth.test": authTest, ...routes }[name]
      : () => ({ ok: false, error: "not_authed" });
    response.setHeader("x-oauth-scopes", "chat:write,files:read");
    const reply = route ? route(args, response) : { ok: false, error: "unknown_method" };
    if (reply) response.end(JSON.stringify({ ok: true, ...reply }));
  });
  const store = await temporaryStore();
  const connect = () => connectSlack({ botToken, apiUrl: `${origin}/api/`, store, logger });
  const count = (name: string) => calls.filter((each) => each === name).length;
  return { origin, store, connect, count };
}
