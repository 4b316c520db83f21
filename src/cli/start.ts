import { createServer } from "node:http";
import { once } from "node:events";
import { SetupError } from "../core/setup-error.js";
import { slackTokens } from "./environment.js";
import { type Server, serve } from "./serve.js";
import { readSetup } from "./setup.js";

const stopWithinMs = 9000;

export async function start({ playback = false }: { playback?: boolean }): Promise<void> {
  const setup = readSetup();
  const { environment, logger } = setup;
  const tokens = slackTokens(environment.variables);
  if (tokens && playback)
    throw new SetupError("--playback is for the playground: unset the SLACK_ settings to use it.");
  const server: Server = tokens
    ? await serve(setup, tokens)
    : await (await import("./playground.js")).openPlayground(setup, playback);
  if (tokens && "signingSecret" in tokens.connection) {
    await once(
      createServer(server.slackListener).listen(environment.port ?? 3000, environment.host),
      "listening",
    );
  }
  if (tokens) logger.info("Tiller is connected to Slack");

  const stop = (): void => {
    // Whatever has not been handed over by then is picked up as it would be after a crash.
    setTimeout(() => process.exit(0), stopWithinMs);
    void server.stop().finally(() => process.exit(0));
  };
  process.once("SIGTERM", stop).once("SIGINT", stop);
}
