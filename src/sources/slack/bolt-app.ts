import { App, type Receiver, type ReceiverEvent } from "@slack/bolt";
import type { Logger } from "pino";
import { sdkLogger } from "../../slack/sdk-logger.js";

export interface Listener {
  /** If it throws before it has acknowledged, Slack is left to send the payload again. */
  receive: (event: ReceiverEvent) => Promise<void>;
  /** Slack can reach Tiller again, after a time in which payloads may have been missed. */
  onGap(): void;
  logger: Logger;
}

/** Bolt's own `processEvent` acknowledges an event before any listener sees it, so a crash would lose it. */
export class InboxApp extends App {
  readonly #receive: Listener["receive"];

  constructor(receiver: Receiver, { receive, logger }: Pick<Listener, "receive" | "logger">) {
    // Only Bolt's `processEvent` asks who is authorized, but its constructor insists on a way to.
    super({ receiver, logger: sdkLogger(logger), authorize: async () => ({}) });
    // A socket can close under a payload, and a request can time out. That is no failure of its handling.
    const unheard = (): void => logger.warn("The connection closed before a payload was acknowledged");
    this.#receive = (event) =>
      receive({ ...event, ack: (reply: unknown) => event.ack(reply).catch(unheard) });
  }

  override processEvent(event: ReceiverEvent): Promise<void> {
    return this.#receive(event);
  }
}
