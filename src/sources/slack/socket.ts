import { SocketModeReceiver } from "@slack/bolt";
import { type Dispatcher, EnvHttpProxyAgent, getGlobalDispatcher } from "undici";
import { z } from "zod";
import { sdkLogger } from "../../slack/sdk-logger.js";
import { InboxApp, type Listener } from "./bolt-app.js";

const connectWithinMs = 15_000;

/** One Socket Mode connection, which is never reopened. */
export interface Socket {
  /** A socket that fails to open is closed. */
  open(): Promise<void>;
  close(): Promise<void>;
  isOpen(): boolean;
  /** After "refresh" it is still open, and should be replaced. */
  ending: Promise<"closed" | "refresh">;
}

export function newSocket(appToken: string, slackApiUrl: string, listener: Listener): Socket {
  const clientOptions = {
    slackApiUrl,
    timeout: connectWithinMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const receiver = new SocketModeReceiver({
    appToken,
    autoReconnectEnabled: false,
    dispatcher: proxyDispatcher(),
    installerOptions: { clientOptions },
    logger: sdkLogger(listener.logger),
    processEventErrorHandler: async () => false,
  });
  new InboxApp(receiver, listener);
  const { client } = receiver;
  const close = (): Promise<void> => client.disconnect();
  let greeted = false;
  client.on("connected", () => (greeted = true)).on("disconnected", () => (greeted = false));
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
    isOpen: () => greeted,
    ending: new Promise((resolve) => {
      client.once("disconnected", () => resolve("closed"));
      divertRefresh(client, () => resolve("refresh"));
    }),
  };
}

const Refresh = z.object({ type: z.literal("disconnect"), reason: z.enum(["warning", "refresh_requested"]) });

/** The SDK's socket ignores the global dispatcher. Given none, it can also destroy a socket that has gone silent. */
function proxyDispatcher(): Dispatcher | undefined {
  const dispatcher = getGlobalDispatcher();
  return dispatcher instanceof EnvHttpProxyAgent ? dispatcher : undefined;
}

/**
 * With its reconnecting off, the SDK would close at once, and a click could fall in the gap. It has no
 * public hook for this, so its version is pinned and test/sources/socket.test.ts guards the private event.
 */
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
