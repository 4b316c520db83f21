import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type App, HTTPReceiver, type ReceiverEvent, SocketModeReceiver } from "@slack/bolt";
import { WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import type { Logger } from "pino";
import { z } from "zod";
import { SetupError } from "../../core/setup-error.js";
import { sdkLogger } from "../../slack/sdk-logger.js";

export interface Connection {
  /** Serves `/slack/events` in HTTP mode, and answers 404 in Socket Mode. */
  requestListener: RequestListener;
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
}

export interface Listener {
  /** If it throws before it has acknowledged, Slack is left to send the payload again. */
  receive(event: ReceiverEvent): Promise<void>;
  /** Payloads may have been missed before this. */
  onConnected(): void;
  logger: Logger;
}

const connectWithinMs = 15_000;
const longestWaitMs = 10_000;
/** A connection that lasted this long was sound, so the next one is opened without a wait. */
const soundAfterMs = 1000;
const startAttempts = 4;
const warnEveryMs = 60_000;
/** A connection that Slack wants replaced goes on taking and acknowledging payloads for this long. */
const overlapMs = 15_000;

const notFound: RequestListener = (_request, response) => void response.writeHead(404).end();

/** Bolt's `App` acknowledges an event before any listener sees it, so the inbox takes its place. */
function asApp(listener: Listener): App {
  return { processEvent: (event) => listener.receive(event) } as App;
}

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
  receiver.init(asApp(listener));
  // Anyone can send such a request, so they must not be able to fill the log.
  let warnedMs = -Infinity;
  const warnIfUnsigned = (status: number): void => {
    if (status !== 401 || Date.now() - warnedMs < warnEveryMs) return;
    warnedMs = Date.now();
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
      listener.onConnected();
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
    socket = newSocket(appToken, apiUrl, listener);
    await socket.open();
    open = true;
    listener.onConnected();
  };

  const pause = (ms: number): Promise<void> =>
    sleep(ms, undefined, { signal: stopping.signal }).catch(() => {});

  const retire = async (old: Socket | null): Promise<void> => {
    await pause(overlapMs);
    await old?.close();
  };

  const keepConnected = async (): Promise<void> => {
    for (let failures = 0; !stopping.signal.aborted; ) {
      const sinceMs = Date.now();
      const ending = await socket?.ending;
      failures = Date.now() - sinceMs > soundAfterMs ? 0 : failures + 1;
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
      if (!/^[\x21-\x7e]+$/.test(appToken))
        throw new SetupError("SLACK_APP_TOKEN is empty or holds a space or stray character: copy it again.");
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

function waitMs(failures: number): number {
  return Math.min(100 * 2 ** failures, longestWaitMs);
}

interface Socket {
  /** A socket that fails to open is closed. */
  open(): Promise<void>;
  close(): Promise<void>;
  /** After "refresh" it is still open, and should be replaced. */
  ending: Promise<"closed" | "refresh">;
}

function newSocket(appToken: string, slackApiUrl: string, listener: Listener): Socket {
  const clientOptions = {
    slackApiUrl,
    timeout: connectWithinMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const receiver = new SocketModeReceiver({
    appToken,
    autoReconnectEnabled: false,
    installerOptions: { clientOptions },
    logger: sdkLogger(listener.logger),
    processEventErrorHandler: async () => false,
  });
  // A socket that closes under a payload is no failure of its handling, which must go on.
  const unheard = (): void => listener.logger.warn("The connection closed before a payload was acknowledged");
  const receive: Listener["receive"] = (event) =>
    listener.receive({ ...event, ack: (reply: unknown) => event.ack(reply).catch(unheard) });
  receiver.init(asApp({ ...listener, receive }));
  const { client } = receiver;
  const close = (): Promise<void> => client.disconnect();
  return {
    async open() {
      // The SDK waits for Slack's greeting for ever.
      const timer = setTimeout(() => void close(), connectWithinMs);
      try {
        await client.start();
      } catch (error) {
        await close();
        throw error;
      } finally {
        clearTimeout(timer);
      }
    },
    close,
    ending: new Promise((resolve) => {
      client.once("disconnected", () => resolve("closed"));
      divertRefresh(client, () => resolve("refresh"));
    }),
  };
}

const Refresh = z.object({ type: z.literal("disconnect"), reason: z.enum(["warning", "refresh_requested"]) });

/** With its reconnecting off, the SDK would close at once, and a click could fall in the gap. */
function divertRefresh(client: SocketModeReceiver["client"], onRefresh: () => void): void {
  const listeners = client.listeners("ws_message");
  client.removeAllListeners("ws_message").on("ws_message", (data: unknown, ...rest: unknown[]) => {
    if (isRefresh(String(data))) onRefresh();
    else for (const listener of listeners) listener(data, ...rest);
  });
}

function isRefresh(frame: string): boolean {
  try {
    return Refresh.safeParse(JSON.parse(frame)).success;
  } catch {
    return false;
  }
}

function isRefusal(error: unknown): error is WebAPIPlatformError {
  return error instanceof WebAPIPlatformError && /auth|token|scope|inactive|denied/.test(error.data.error);
}

function setupErrorOf(error: unknown, apiUrl: string): SetupError {
  return new SetupError(
    isRefusal(error)
      ? `Slack refused SLACK_APP_TOKEN (${error.data.error}): set it to an app-level token (xapp-…) with the connections:write scope, from the app's Basic Information page.`
      : `No Socket Mode connection could be opened at ${new URL(apiUrl).origin}: check the network, and that Socket Mode is on for the app that SLACK_APP_TOKEN belongs to.`,
  );
}
