import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { sure } from "../core/kernel/decision.js";
import type { GitHubSettings } from "../github/settings.js";
import { pullRequestPage } from "../playground/github/page.js";
import type { Job, Pull } from "../playground/github/records.js";
import { HostedRepository } from "../playground/github/repository.js";
import { type SeenRequest, startLocalGitHub } from "../playground/github/server.js";
import { newSecret } from "../playground/slack/options.js";
import type { RepositorySettings } from "../workspace/settings.js";
import type { Server } from "./serve.js";

/** An example's github.yml: what happens on GitHub once its pull request is open. */
export const GitHubScript = z.strictObject({
  /** Commands by job name. They really run, on every commit that is pushed. */
  ci: z.record(z.string(), z.string()),
  /** A teammate's comments, each on the line that holds `quote`. */
  review: z.array(z.strictObject({ path: z.string(), quote: z.string(), body: z.string() })),
});

export interface HostedExample {
  /** Its name in tiller.yml. */
  name: string;
  /** Changed here from a path to the stand-in's address. */
  settings: RepositorySettings;
  script: z.infer<typeof GitHubScript>;
}

type RunOnCommit = (repository: string, commit: string, command: string) => Promise<Omit<Job, "name">>;

/** Puts the examples' repositories on a local GitHub. Its port is kept in `portFile`, so that links outlast a restart. */
export async function hostExamples(
  examples: HostedExample[],
  portFile: string,
  run: RunOnCommit,
): Promise<{ standIns: Record<string, GitHubSettings>; close(): Promise<void> }> {
  const hosted = examples.map((example) => {
    const { github, path } = example.settings;
    return {
      ...example,
      repository: new HostedRepository(sure(github, "a name on GitHub"), sure(path, "a path")),
    };
  });
  const repositories = hosted.map(({ repository }) => repository);

  // Before the push is answered, so that Tiller's first poll finds the comment and the run together.
  async function onRequest({ method, path }: SeenRequest): Promise<void> {
    if (method !== "POST" || !/\/(pulls|git-receive-pack)$/.test(path)) return;
    for (const { name, script, repository } of hosted) {
      for (const pull of repository.records.pulls.filter(({ state }) => state === "open")) {
        reviewOnce(repository, pull, script.review);
        const commit = repository.headOf(pull);
        if (repository.records.runs.some((earlier) => earlier.commit === commit)) continue;
        const jobs: Job[] = [];
        for (const [job, command] of Object.entries(script.ci)) {
          const { passed, log } = await run(name, commit, command);
          jobs.push({ name: job, passed, log: `$ ${command}\n${log}` });
        }
        repository.addRun(commit, jobs);
      }
      repository.save();
    }
  }

  const token = newSecret();
  const start = (port: number): ReturnType<typeof startLocalGitHub> =>
    startLocalGitHub({
      token,
      port,
      repositories,
      onRequest,
      pages: (request, url) => pullRequestPage(repositories, request, url),
    });
  const kept = existsSync(portFile) ? Number(readFileSync(portFile, "utf8")) : 0;
  const { origin, apiUrl, close } = await start(kept).catch(() => start(0));
  writeFileSync(portFile, new URL(origin).port);
  for (const { settings, repository } of hosted)
    Object.assign(settings, { path: undefined, url: `${origin}/${repository.name}.git` });
  return { standIns: Object.fromEntries(hosted.map(({ name }) => [name, { token, apiUrl }])), close };
}

function reviewOnce(
  repository: HostedRepository,
  pull: Pull,
  review: HostedExample["script"]["review"],
): void {
  if (repository.records.reviews.some((earlier) => earlier.pull === pull.number)) return;
  const comments = review.flatMap(({ path, quote, body }) => {
    const lines = repository.git("show", `${repository.headOf(pull)}:${path}`)?.split("\n") ?? [];
    const line = lines.findIndex((text) => text.includes(quote)) + 1;
    return line > 0 && repository.diffOf(pull).includes(quote) ? [{ path, line, body }] : [];
  });
  repository.review(pull.number, "teammate", { body: "", state: "COMMENTED", comments });
}

/** CI runs what models wrote, so it too is in the sandbox. */
export async function runOnCommit(
  { workspaces, tasks }: Server,
  repository: string,
  commit: string,
  command: string,
): ReturnType<RunOnCommit> {
  const base = { repository, commit };
  const workspace = {
    taskId: "ci",
    blobs: tasks.blobs("ci"),
    base,
    sandbox: "embedded",
    threadFiles: {},
  } as const;
  const checkout = await workspaces.checkOut(workspace, null);
  const { exitCode, output } = await checkout.runCommand(command, null, new AbortController().signal);
  return { passed: exitCode === 0, log: output };
}
