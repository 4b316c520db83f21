import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pino } from "pino";
import { removeFolder } from "../../../workspace/copies/disk.js";
import { accessOf, gitVersion, libraryOf, type Setup, workspacesOf } from "../../services.js";
import { configFileOf, readConfig } from "../../../settings/config.js";
import { readEnvironment } from "../../../settings/environment.js";
import { gitHubSettings } from "../../../settings/github.js";
import { hide, secretsOf } from "../../log.js";
import { useProxy } from "../../proxy.js";
import { oneLine } from "../../../reports/terminal.js";
import { checkConnection } from "./connections.js";
import { type Finding, findings, ok } from "./finding.js";
import { checkGitHub } from "./github.js";
import { checkModels } from "./models.js";
import { checkRepository, checkSandbox } from "./repositories.js";
import { checkSlack } from "./slack.js";
import { checkDataFolder, checkStore } from "./store.js";
import { checkWeb } from "./web.js";

type Report = (subject: string, check: () => Promise<Finding[]> | Finding[]) => Promise<void>;

/** Contacts only what is configured, and writes only in a folder of its own, so a server may be running. */
export async function doctor(): Promise<void> {
  let failures = 0;
  let secrets: string[] = [];
  const report: Report = async (subject, check) => {
    for (const { status, text } of await findings(check)) {
      if (status === "FAIL") failures++;
      console.log(`${status.padEnd(4)}  ${subject.padEnd(11)}  ${oneLine(hide(text, secrets))}`);
    }
  };

  let setup = undefined as Setup | undefined;
  await report("Settings", () => {
    const environment = readEnvironment();
    const config = readConfig(environment.configFile);
    gitHubSettings(environment.variables);
    secrets = secretsOf(environment.variables, config);
    useProxy(environment.variables);
    setup = { environment, config, logger: pino({ level: "silent" }), rehearse: false };
    const file = configFileOf(environment.configFile);
    return [
      ok(
        file
          ? `The variables and ${resolve(file)} are valid.`
          : `The variables are valid, and ${resolve()} has no tiller.yml.`,
      ),
    ];
  });
  if (setup) {
    const scratch = await mkdtemp(join(tmpdir(), "tiller-doctor-"));
    await checkAll(setup, scratch, report).finally(() => removeFolder(scratch));
  }

  const rest = setup ? "" : " The other checks need valid settings.";
  console.log(failures === 0 ? "\nNothing failed." : `\n${failures} failed.${rest}`);
  process.exitCode = failures === 0 ? 0 : 1;
}

async function checkAll(setup: Setup, scratch: string, report: Report): Promise<void> {
  const { config, environment } = setup;
  await report("Slack", () => checkSlack(setup, scratch));
  await report("Models", () => checkModels(setup));
  await report("Store", () => checkStore(setup));
  await report("Data folder", () => checkDataFolder(setup));
  await report("Git", async () => [ok(await gitVersion())]);

  const workspaces = await workspacesOf({ ...setup, environment: { ...environment, dataDir: scratch } });
  await report("Sandbox", () => checkSandbox(workspaces));
  await report("Prompts", () => [ok(`${libraryOf(config).roles.size} roles load.`)]);
  await report("Actions", () =>
    Object.keys(accessOf(config, environment.variables, false)).map((name) =>
      ok(`${name} has its variables.`),
    ),
  );
  for (const [name, settings] of Object.entries(config.repositories)) {
    const github = workspaces.github(name);
    await report(name, () => checkRepository(workspaces, name, settings));
    if (github) await report(name, () => checkGitHub(github));
  }
  for (const [name, settings] of Object.entries(config.connections))
    await report(name, () => checkConnection(name, settings, setup));
  if (config.web.channels.length > 0) await report("Web", () => checkWeb(setup));
  await workspaces.close();
}
