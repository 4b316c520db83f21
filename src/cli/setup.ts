import type { Setup } from "./services.js";
import { readConfig } from "../settings/config.js";
import { readEnvironment } from "../settings/environment.js";
import { openLog, secretsOf } from "./log.js";

export function readSetup(): Setup {
  const environment = readEnvironment();
  const config = readConfig(environment.configFile);
  const logger = openLog(environment.logLevel, secretsOf(environment.variables, config));
  return { environment, config, logger, rehearse: false };
}
