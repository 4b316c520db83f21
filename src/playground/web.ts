import { timingSafeEqual } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { SetupError } from "../core/setup-error.js";
import { withAttachments } from "./example-attachments.js";
import { beyondPlayback } from "./playback-limits.js";
import { bodyOf, jsonOf, listen, sendJson, shut } from "./slack/http.js";
import { newSecret } from "./slack/options.js";
import type { LocalSlack } from "./slack/server.js";
import { perform } from "./web-acts.js";
import { act, type Example, type Snapshot } from "./web-protocol.js";

export interface WebOptions {
  slack: LocalSlack;
  /** 0 takes any free one. */
  port: number;
  /** What to listen on: 127.0.0.1, unless in a container. */
  host?: string;
  /** A new one by default. Keeping it lets an open page carry on after a restart. */
  token?: string;
  examples: Example[];
  playback: boolean;
}

export interface PlaygroundWeb {
  /** With the token in it. */
  url: string;
  close: () => Promise<void>;
}

const ACT_BYTES = 64 * 1024 * 1024;
const MERGE_MS = 30;
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const PAGE = new URL("../../dist/playground/page/", import.meta.url);
const ASSETS = new Map([
  ["/main.js", "text/javascript"],
  ["/main.css", "text/css"],
  ["/icon.svg", "image/svg+xml"],
]);
const HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ["cross-origin-resource-policy", "same-origin"],
  ["x-content-type-options", "nosniff"],
  // The address holds the token, so no other site may learn it.
  ["referrer-policy", "same-origin"],
  ["cache-control", "no-store"],
]);

function snapshotOf({ slack, examples, playback }: WebOptions, user: string): Snapshot {
  const { team } = slack;
  const channels = team.channels.all().filter(({ members }) => members.includes(user));
  const joined = new Set(channels.map(({ id }) => id));
  const messages = [...team.messages.all(), ...slack.ephemerals(user)]
    .filter(({ channel }) => joined.has(channel))
    .sort((a, b) => (a.ts < b.ts ? -1 : 1));
  return {
    user,
    people: team.people.all(),
    channels,
    messages,
    modals: team.modals.get(user) ?? [],
    home: slack.home(user),
    examples,
    playback,
  };
}

function streamSnapshots(options: WebOptions, user: string, response: ServerResponse): void {
  const { changes } = options.slack.team;
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    timer = undefined;
    if (!response.writableNeedDrain)
      response.write(`retry: 1000\ndata: ${JSON.stringify(snapshotOf(options, user))}\n\n`);
    else schedule();
  };
  const schedule = (): void => {
    timer ??= setTimeout(send, MERGE_MS);
  };
  changes.on("change", schedule);
  response.writeHead(200, { "content-type": "text/event-stream" }).on("close", () => {
    changes.off("change", schedule);
    clearTimeout(timer);
  });
  send();
}

/** Only pictures keep their type, so that no upload can run as a page of this origin. */
function serveFile(slack: LocalSlack, id: string, response: ServerResponse): void {
  const file = slack.team.files.get(id);
  if (!file) return refuse(response, 404, "That file has been deleted.");
  const type = /^image\/(png|jpeg|gif|webp)$/.test(file.mimetype)
    ? file.mimetype
    : "application/octet-stream";
  response
    .writeHead(200, { "content-type": type, "content-disposition": "attachment" })
    .end(slack.contentOf(file));
}

async function serveAsset(name: string, type: string, response: ServerResponse): Promise<void> {
  const content = await readFile(new URL(`.${name}`, PAGE));
  response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(content);
}

async function serveAct(
  { slack, playback, examples }: WebOptions,
  user: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const body = await bodyOf(request, ACT_BYTES);
  if (!body)
    return sendJson(response.setHeader("connection", "close"), 413, {
      problem: "That is too large to send.",
    });
  const parsed = act.safeParse(jsonOf(body.toString()));
  if (!parsed.success) return sendJson(response, 400, { problem: parsed.error.issues[0]?.message });
  const stopped = playback && beyondPlayback(slack, examples, user, parsed.data);
  if (stopped) return sendJson(response, 200, stopped);
  sendJson(
    response,
    200,
    await perform(slack, user, withAttachments(examples, parsed.data)).catch((error: Error) => ({
      problem: error.message,
    })),
  );
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(reason);
}

function isToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

async function route(
  options: WebOptions,
  token: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { slack } = options;
  const { host = "", origin = `http://${host}` } = request.headers;
  // Any port will do, since a container's may be published under another.
  if (!LOOPBACK.test(host) || origin !== `http://${host}`)
    return refuse(response, 403, "The playground answers only its own page, at localhost or 127.0.0.1.");

  const { pathname, searchParams } = new URL(request.url ?? "/", origin);
  const assetType = ASSETS.get(pathname);
  if (assetType) return serveAsset(pathname, assetType, response);
  if (!isToken(searchParams.get("token") ?? "", token))
    return refuse(
      response,
      401,
      "Open the whole address that Tiller printed when it started, token included.",
    );

  const user = searchParams.get("user") ?? slack.people.requester;
  if (!slack.team.people.get(user)) return refuse(response, 404, "There is no such person.");
  if (pathname === "/") return serveAsset("/index.html", "text/html", response);
  if (pathname === "/snapshots") return streamSnapshots(options, user, response);
  if (pathname === "/file") return serveFile(slack, searchParams.get("id") ?? "", response);
  if (pathname === "/act" && request.method === "POST") return serveAct(options, user, request, response);
  refuse(response, 404, "There is nothing at this address.");
}

/** Serves the page on which a person uses the local Slack. */
export async function startPlaygroundWeb(options: WebOptions): Promise<PlaygroundWeb> {
  const { token = newSecret(), host = "127.0.0.1" } = options;
  // Each open page listens for changes.
  options.slack.team.changes.setMaxListeners(0);
  const server = createServer((request, response) => {
    route(options, token, request, response.setHeaders(HEADERS)).catch((error: Error) =>
      refuse(response, 500, error.message),
    );
  });
  const port = await listen(server, options.port, host).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(
      `The playground cannot listen on port ${options.port} (${error.code}): set PORT to a free one.`,
    );
  });
  return { url: `http://127.0.0.1:${port}/?token=${token}`, close: () => shut(server) };
}
