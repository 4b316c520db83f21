import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { HTTPReceiver } from "@slack/bolt";
import { WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import { SetupError } from "../../core/setup-error.js";
import { sdkLogger } from "../../slack/sdk-logger.js";
import { InboxApp, type Listener } from "./bolt-app.js";
import { newSocket, type Socket } from "./socket.js";

export interface Connection {
  /** Serves `/slack/events` in HTTP mode, and answers 404 in Socket Mode. */
  requestListener: RequestListener;
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
}

const longestWaitMs = 10_000;
/** A connection that lasted this long was sound, so the next one is opened without a wait. */
const soundAfterMs = 1000;
const startAttempts = 4;
const warnEveryMs = 60_000;
/** A connection that Slack wants replaced goes on taking and acknowledging payloads for this long. */
const overlapMs = 15_000;

const notFound: RequestListener = (_request, response) => void response.writeHead(404).end();

export function httpConnection(signingSecret: string, listener: Listener): Connection {
  let open = false;
  const receiver = new HTTPReceiver({
    signingSecret,
    logger: sdkLogger(listener.logger),
    processEventErrorHandler: async ({ response }) => {
      if (!response.headersSent) response.writeHead(503).end();
      return false;
    },
  });
  new InboxApp(receiver, listener);
  // Anyone can send such a request, so they must not be able to fill the log.
  let warnedMs = -Infinity;
  const warnIfUnsigned = (status: number): void => {
    if (status !== 401 || performance.now() - warnedMs < warnEveryMs) return;
    warnedMs = performance.now();
    listener.logger.warn(
      "A request without a valid signature was refused. If Slack sent it, check SLACK_SIGNING_SECRET and this machine's clock.",
    );
  };
  return {
    requestListener(request, response) {
      response.once("finish", () => warnIfUnsigned(response.statusCode));
      const ours = request.method === "POST" && request.url?.split("?")[0] === "/slack/events";
      (ours ? receiver.requestListener : notFound)(request, response);
    },
    async start() {
      open = true;
      listener.onGap();
    },
    async stop() {
      open = false;
    },
    connected: () => open,
  };
}

/** The SDK's own reconnecting ends in an unhandled rejection when Slack is away, so it is done here. */
export function socketConnection(appToken: string, apiUrl: string, listener: Listener): Connection {
  const { logger } = listener;
  const stopping = new AbortController();
  let socket: Socket | null = null;
  let open = false;

  const connect = async (): Promise<void> => {
    const previous = socket;
    socket = newSocket(appToken, apiUrl, listener);
    await socket.open();
    open = true;
    // In a routine refresh the old socket still carries payloads when the new one opens.
    if (!previous?.isOpen()) listener.onGap();
  };

  const pause = (ms: number): Promise<void> =>
    sleep(ms, undefined, { signal: stopping.signal }).catch(() => {});

  const retire = async (old: Socket | null): Promise<void> => {
    await pause(overlapMs);
    await old?.close();
  };

  const keepConnected = async (): Promise<void> => {
    for (let failures = 0; !stopping.signal.aborted; ) {
      const sinceMs = performance.now();
      const ending = await socket?.ending;
      failures = performance.now() - sinceMs > soundAfterMs ? 0 : failures + 1;
      if (ending === "refresh") void retire(socket);
      else {
        if (open && !stopping.signal.aborted) logger.warn("The connection to Slack was lost; reconnecting");
        open = false;
      }
      await pause(waitMs(failures));
      if (stopping.signal.aborted) return;
      await connect().catch(async (error: unknown) => {
        logger.warn({ cause: setupErrorOf(error, apiUrl).message }, "Slack could not be reached");
        if (error instanceof WebAPIRateLimitedError) await pause(error.retryAfter * 1000);
      });
    }
  };

  return {
    requestListener: notFound,
    async start() {
      checkToken(appToken);
      for (let attempt = 1; !open && !stopping.signal.aborted; attempt++) {
        await connect().catch(async (error: unknown) => {
          if (isRefusal(error) || attempt === startAttempts) throw setupErrorOf(error, apiUrl);
          await sleep(error instanceof WebAPIRateLimitedError ? error.retryAfter * 1000 : waitMs(attempt));
        });
      }
      void keepConnected();
    },
    async stop() {
      stopping.abort();
      await socket?.close();
      open = false;
    },
    connected: () => open,
  };
}

/** Opens a socket and closes it at once. Slack sends an event again that falls on it unacknowledged. */
export async function trySocket(appToken: string, apiUrl: string, logger: Listener["logger"]): Promise<void> {
  checkToken(appToken);
  const socket = newSocket(appToken, apiUrl, { logger, receive: async () => {}, onGap() {} });
  await socket.open().catch((error: unknown) => {
    throw setupErrorOf(error, apiUrl);
  });
  await socket.close();
}

function checkToken(appToken: string): void {
  if (!/^[\x21-\x7e]+$/.test(appToken))
    throw new SetupError("SLACK_APP_TOKEN is empty or holds a space or stray character: copy it again.");
}

function waitMs(failures: number): number {
  return Math.min(100 * 2 ** failures, longestWaitMs);
}

function isRefusal(error: unknown): error is WebAPIPlatformError {
  return error instanceof WebAPIPlatformError && /auth|token|scope|inactive|denied/.test(error.data.error);
}

function setupErrorOf(error: unknown, apiUrl: string): SetupError {
  return new SetupError(
    isRefusal(error)
      ? `Slack refused SLACK_APP_TOKEN (${error.data.error}): set it to an app-level token (xapp-…) with the connections:write scope, from the app's Basic Information page.`
      : `No Socket Mode connection could be opened at ${new URL(apiUrl).origin}: check the network, that any proxy or firewall lets WebSockets through, and that Socket Mode is on for the app that SLACK_APP_TOKEN belongs to.`,
  );
}
