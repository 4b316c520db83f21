import { LogLevel, type Logger as SdkLogger } from "@slack/web-api";
import type { Logger } from "pino";

/** The SDK's debug lines hold people's text, and its warnings repeat what Tiller reports itself. */
export function sdkLogger(logger: Logger): SdkLogger {
  const ignore = (): void => undefined;
  const note = (message: unknown): void => logger.debug({ sdk: String(message) }, "Slack's SDK warned");
  return {
    debug: ignore,
    info: ignore,
    warn: note,
    error: note,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.WARN,
  };
}
