import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import type { Server } from "../serve.js";

const stopWithinMs = 8000;

/** This file imports little, so that a signal is handled from the first moments of start-up. */
export async function start({ playback = false }: { playback?: boolean }): Promise<void> {
  const running: { server?: Server; logger?: Logger } = {};
  onSignal(async () => {
    running.logger?.info("Tiller is stopping");
    await running.server?.stop();
    running.logger?.info("Tiller has stopped");
  });

  const [{ readSetup }, { useProxy }, { slackTokens }] = await Promise.all([
    import("../setup.js"),
    import("../proxy.js"),
    import("../../settings/environment.js"),
  ]);
  const setup = readSetup();
  useProxy(setup.environment.variables);
  running.logger = setup.logger;
  // Node would print all that the error carries.
  process.on("uncaughtException", (error) => {
    setup.logger.fatal({ err: error }, "Tiller failed");
    process.exit(1);
  });

  const tokens = slackTokens(setup.environment.variables);
  if (tokens && playback)
    throw new SetupError("--playback is for the playground: unset the SLACK_ settings to use it.");
  if (!tokens) {
    running.server = await (await import("../playground.js")).openPlayground(setup, playback);
    return;
  }
  const [{ openServer }, { endpoints, listen }] = await Promise.all([
    import("../serve.js"),
    import("../http.js"),
  ]);
  const server = await openServer(setup, tokens);
  running.server = server;
  const mode = "appToken" in tokens.connection ? "socket" : "http";
  // Before any work begins, so that a busy port interrupts nothing.
  const { address, port } = await listen(
    setup.environment,
    mode,
    endpoints(server, setup.environment, server.slackListener),
  );
  if (await server.start()) setup.logger.info({ mode, address, port }, "Tiller is connected to Slack");
}

/** A terminal and npm each pass a Ctrl-C on, so a repeated signal must not cut the stop short. */
function onSignal(stop: () => Promise<void>): void {
  let stopping = false;
  const exit = (): never => process.exit(0);
  const handle = (): void => {
    if (stopping) return;
    stopping = true;
    // Whatever has not been handed over by then is picked up as it would be after a crash.
    setTimeout(exit, stopWithinMs);
    stop().then(exit, exit);
  };
  process.on("SIGTERM", handle).on("SIGINT", handle);
}
