import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Registry } from "prom-client";
import { SetupError } from "../core/setup-error.js";
import type { Environment } from "../settings/environment.js";
import type { Server } from "./serve.js";

export type Mode = "socket" | "http" | "playground";

const defaultPort = 3000;
const loopback = "127.0.0.1";

/** The one HTTP server. It stays open until the process ends, so that `/readyz` can report the stop. */
export async function listen(
  { port, host }: Pick<Environment, "port" | "host">,
  mode: Mode,
  listener: RequestListener,
): Promise<AddressInfo> {
  const isForOthers = mode === "http" || (mode === "socket" && port !== undefined);
  const bind = async (wanted: number): Promise<AddressInfo> => {
    const server = createServer(listener);
    await once(server.listen(wanted, host ?? (isForOthers ? undefined : loopback)), "listening");
    return server.address() as AddressInfo;
  };
  const anyPortWillDo = port === undefined && mode !== "http";
  return bind(port ?? defaultPort)
    .catch((error: unknown) => (anyPortWillDo ? bind(0) : Promise.reject(error)))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new SetupError(
        code === "EADDRINUSE" || code === "EACCES" || host === undefined
          ? `Tiller cannot listen on port ${port ?? defaultPort} (${code}): set PORT to a free one.`
          : `Tiller cannot listen on ${host} (${code}): set TILLER_HOST to an address of this machine, such as 0.0.0.0.`,
      );
    });
}

/** Answers the operator's three addresses, and leaves all others to `rest`. */
export function endpoints(
  server: Server,
  { metricsToken }: Pick<Environment, "metricsToken">,
  rest: RequestListener,
): RequestListener {
  let registry: Promise<Registry> | undefined;
  const routes: Record<string, (response: ServerResponse) => Promise<void>> = {
    "/healthz": async (response) => answer(response, 200, "ok"),
    async "/readyz"(response) {
      const reason = await server.whyNotReady();
      answer(response, reason ? 503 : 200, reason ?? "ready");
    },
    async "/metrics"(response) {
      registry ??= import("./metrics.js").then(({ openMetrics }) => openMetrics(server));
      const metrics = await registry;
      const text = await metrics.metrics();
      response.writeHead(200, { "content-type": metrics.contentType }).end(text);
    },
  };
  return (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const route = routes[path];
    if (!route) return rest(request, response);
    if (path === "/metrics" && !mayReadMetrics(request, metricsToken)) {
      response.setHeader("www-authenticate", "Bearer");
      return answer(
        response,
        401,
        'Set TILLER_METRICS_TOKEN, and send it as "Authorization: Bearer <token>".',
      );
    }
    route(response).catch(() => answer(response, 500, "failed"));
  };
}

/** The metrics show what is spent. A proxy on this machine connects by loopback too, but says for whom. */
export function mayReadMetrics(
  { headers, socket }: Pick<IncomingMessage, "headers"> & { socket: { remoteAddress?: string } },
  token: string | undefined,
): boolean {
  if (token === undefined) {
    const isProxied = ["forwarded", "x-forwarded-for", "x-real-ip"].some((name) => name in headers);
    return !isProxied && /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? "");
  }
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const [, given = ""] = /^Bearer +(.*)$/i.exec(headers.authorization ?? "") ?? [];
  return timingSafeEqual(digest(given), digest(token));
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
