import { join } from "node:path";
import { JobFault } from "../core/kernel/fault.js";
import { SetupError } from "../core/setup-error.js";
import type { Config } from "../settings/config.js";
import { git, makeBare } from "../workspace/git/git.js";
import { RepositorySettings } from "../workspace/settings.js";
import type { Files, SuiteTask } from "./suite.js";

/** Each task's repository is granted to that task's channel alone. */
export async function makeRepositories(folder: string, suite: SuiteTask[]): Promise<Config["repositories"]> {
  const repositories: Config["repositories"] = {};
  for (const { name, repository } of suite.filter((task) => task.repository.size > 0)) {
    const path = join(folder, name);
    await commitFiles(path, repository).catch((error: unknown) => {
      throw error instanceof JobFault ? new SetupError(error.message) : error;
    });
    repositories[name] = RepositorySettings.parse({ path, base: "main", channels: [name] });
  }
  return repositories;
}

/** The same files always give the same commit, so a resumed run finds its base again. */
async function commitFiles(gitFolder: string, files: Files): Promise<void> {
  await makeBare(gitFolder);
  const head = "commit refs/heads/main\ncommitter Tiller <tiller@localhost> 0 +0000\ndata 6\nBegin\n";
  const parts = [...files].flatMap(([path, bytes]) => [
    Buffer.from(`M 100644 inline ${JSON.stringify(path)}\ndata ${bytes.length}\n`),
    bytes,
  ]);
  await git(gitFolder, ["fast-import", "--quiet", "--force"], {
    input: Buffer.concat([Buffer.from(head), ...parts]),
  });
}
