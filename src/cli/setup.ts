import { pino } from "pino";
import type { Setup } from "./cast.js";
import { readConfig } from "./config.js";
import { readEnvironment } from "./environment.js";

/** Logs go to standard error, so that a command's own output can be piped. */
export function readSetup(): Setup {
  const environment = readEnvironment();
  const logger = pino({ level: environment.logLevel }, pino.destination({ dest: 2, sync: true }));
  return { environment, config: readConfig(environment.configFile), logger, rehearse: false };
}
