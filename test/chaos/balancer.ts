import { request as send } from "node:http";
import { listenOnLoopback } from "../support/help-desk.js";

/** Passes Slack's requests to the running replicas in turn. It retries nothing, and cannot tell that one is frozen. */
export function startBalancer(ports: () => number[]) {
  let turn = 0;
  return listenOnLoopback((request, response) => {
    const open = ports();
    if (open.length === 0) return void response.writeHead(503).end();
    const { method, url: path, headers } = request;
    const onward = send(
      { host: "127.0.0.1", port: open[turn++ % open.length], method, path, headers, agent: false },
      (reply) =>
        reply
          .on("error", () => response.destroy())
          .pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
}
