import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { LocalSlack } from "../playground/slack/server.js";
import type { Example } from "../playground/web-protocol.js";
import { type Config, readConfig } from "../settings/config.js";
import { packaged } from "../settings/package-files.js";
import { parseSettings } from "../settings/settings-file.js";
import { readOperatorFile } from "../settings/text-file.js";
import { identity } from "../workspace/git/commits.js";
import { channelFor, fillChannel } from "./example-channels.js";
import { GitHubScript, type HostedExample } from "./example-github.js";
import { gitVersion } from "./services.js";

/**
 * Sets up what each example's own tiller.yml names: its repository, its channel, its actions and its connections.
 * Where the operator's settings use the same name, the operator's entry wins.
 */
export async function setUpExamples(
  examples: Example[],
  operators: Config,
  slack: LocalSlack,
  folder: string,
): Promise<{ config: Config; offered: Example[]; hosted: HostedExample[]; webChannels: string[] }> {
  const config = { ...operators };
  const offered: Example[] = [];
  const hosted: HostedExample[] = [];
  const webChannels: string[] = [];
  for (const { name, title, request, answer } of examples) {
    const file = join(packaged("examples"), name, "tiller.yml");
    const {
      repositories = {},
      actions = {},
      connections = {},
      web,
    } = existsSync(file) ? readConfig(file) : {};
    for (const [repository, settings] of Object.entries(repositories)) {
      const script = join(packaged("examples"), name, "github.yml");
      const gitFolder = resolve(folder, `${repository}.git`);
      const isHosted = existsSync(script) && !Object.hasOwn(config.repositories, repository);
      // A hosted one keeps what has been pushed to it.
      const isKept = isHosted && existsSync(join(gitFolder, "github.json"));
      settings.path &&= isKept ? gitFolder : await commitFolder(settings.path, gitFolder);
      if (isHosted)
        hosted.push({
          name: repository,
          settings,
          script: parseSettings(script, readOperatorFile(script), GitHubScript),
        });
    }
    config.repositories = { ...repositories, ...config.repositories };
    config.actions = { ...actions, ...config.actions };
    config.connections = { ...connections, ...config.connections };
    webChannels.push(...(web?.channels ?? []));
    const [grant] = [
      ...Object.values(repositories),
      ...Object.values(connections),
      ...(web ? [web] : []),
    ].flatMap(({ channels }) => channels);
    const channel = grant ? channelFor(slack, grant.slice(1)) : fillChannel(slack, name);
    offered.push({ name, title, request, answer, channel });
  }
  return { config, offered, hosted, webChannels };
}

/** Made afresh at each start. The date is fixed so that the commit, which waiting tasks name, is the same. */
async function commitFolder(files: string, gitFolder: string): Promise<string> {
  await gitVersion();
  await rm(gitFolder, { recursive: true, force: true });
  await mkdir(gitFolder, { recursive: true });
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_DIR: gitFolder,
    GIT_WORK_TREE: files,
    GIT_AUTHOR_DATE: "@0 +0000",
    GIT_COMMITTER_DATE: "@0 +0000",
  };
  const author = ["-c", `user.name=${identity.name}`, "-c", `user.email=${identity.email}`];
  for (const args of [
    ["init", "--initial-branch=main", "--template="],
    ["add", "--all"],
    [...author, "commit", "--message=Add the example's files"],
  ]) {
    await promisify(execFile)("git", args, { cwd: files, env });
  }
  return gitFolder;
}
