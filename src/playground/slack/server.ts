import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Chat } from "./chat.js";
import { Courier } from "./courier.js";
import { receiveUpload, serveDownload } from "./files.js";
import { bodyOf, listen, shut } from "./http.js";
import { LocalSlack } from "./local-slack.js";
import type { Parts } from "./method.js";
import { type LocalSlackOptions, settingsOf } from "./options.js";
import { ResponseUrls } from "./response-urls.js";
import { Sockets } from "./sockets.js";
import { Team } from "./team.js";
import { WebApi } from "./web-api.js";

export type { LocalSlack };

const BODY_BYTES = 100 * 1024 * 1024;

async function route(
  parts: Parts,
  api: WebApi,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = new URL(request.url ?? "/", parts.origin);
  const [, area, id = ""] = url.pathname.split("/");
  const body = await bodyOf(request, BODY_BYTES);
  if (!body) response.writeHead(413, { connection: "close" }).end();
  else if (area === "api") api.serve(request, url, body.toString(), response);
  else if (area === "respond") api.serveResponseUrl(id, body.toString(), response);
  else if (area === "upload")
    await receiveUpload(parts, id, request.headers["content-type"] ?? "", body, response);
  else if (area === "files-pri") serveDownload(parts, id.split("-")[1] ?? "", request, response);
  else response.writeHead(404).end();
}

/** A Slack on 127.0.0.1 that an unmodified Bolt app connects to, and that refuses what Slack would. */
export async function startLocalSlack(options: LocalSlackOptions = {}): Promise<LocalSlack> {
  const settings = settingsOf(options);
  const team = new Team(options.dataDir);
  // Closing an idle connection races with its reuse, which would be a fault that nobody asked for.
  const server = createServer({ keepAliveTimeout: 0 });
  const origin = `http://${options.advertisedHost ?? "127.0.0.1"}:${await listen(server, options.port ?? 0, "127.0.0.1")}`;
  const sockets = new Sockets(settings);
  const courier = new Courier(settings, sockets);
  const chat = new Chat(team, courier, origin);
  const responseUrls = new ResponseUrls(settings, team, chat, origin);
  const parts: Parts = {
    origin,
    settings,
    team,
    sockets,
    courier,
    chat,
    responseUrls,
    triggers: new Map(),
    uploads: new Map(),
  };
  const api = new WebApi(parts);

  server.on("upgrade", (request, stream, head) => sockets.upgrade(request, stream, head));
  server.on("request", (request, response) => {
    route(parts, api, request, response).catch((error: unknown) =>
      response.writeHead(500).end(String(error)),
    );
  });
  return new LocalSlack(parts, api.calls, async () => {
    courier.close();
    await sockets.close();
    await shut(server);
  });
}
