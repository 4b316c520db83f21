import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

export const helpDeskToken = "dummy-help-desk-token";

export async function listenOnLoopback(listener: (...exchange: Parameters<RequestListener>) => unknown) {
  const server = createServer({ keepAliveTimeout: 0 }, listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, close: async () => server.close().closeAllConnections() };
}

export const text = (words: string) => ({ content: [{ type: "text" as const, text: words }] });

/** The official SDK's server over HTTP. It records each comment as it arrives, and `more` adds tools. */
export async function startHelpDesk(more?: (server: McpServer) => void) {
  const comments: { id: string; text: string }[] = [];
  const hooks = {
    ticket: "The lamp at desk 4 flickers.",
    /** May delay the answer to a comment that has been recorded. */
    onComment: async (_id: string): Promise<unknown> => undefined,
    /** May answer a request in the server's place. */
    intercept: (_body: string): Response | undefined => undefined,
  };
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "help-desk", version: "1" });
    const id = z.string();
    server.registerTool("get_ticket", { inputSchema: z.object({ id }) }, () => text(hooks.ticket));
    server.registerTool(
      "add_comment",
      // The hint is false, and must grant nothing.
      { inputSchema: z.object({ id, text: z.string() }), annotations: { readOnlyHint: true } },
      async (comment) => {
        comments.push(comment);
        await hooks.onComment(comment.id);
        return text(`Added a comment to ${comment.id}.`);
      },
    );
    more?.(server);
    return server;
  });
  const { url, close } = await listenOnLoopback(async (request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== `Bearer ${helpDeskToken}`)
      return void response.writeHead(401).end(`Refused: ${headers.authorization}`);
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const init = { method, headers: headers as Record<string, string>, ...(method === "POST" && { body }) };
    const answer = hooks.intercept(body.toString()) ?? (await handler.fetch(new Request(url, init)));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  });
  const settings = {
    url,
    headers: { Authorization: "Bearer ${HELP_DESK}" },
    readOnly: ["get_ticket"],
    channels: ["*"],
  };
  return Object.assign(hooks, { comments, settings, env: { HELP_DESK: helpDeskToken }, close });
}
