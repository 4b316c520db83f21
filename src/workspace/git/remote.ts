import { resolve } from "node:path";
import { GitHubClient } from "../../github/client.js";
import { type GitHubSettings, webOrigin } from "../../github/settings.js";
import type { RepositorySettings } from "../settings.js";
import { type GitOptions, type GitResult, tryGit } from "./git.js";

export function scrub(text: string, secrets: (string | undefined)[]): string {
  return secrets
    .filter((secret): secret is string => Boolean(secret))
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

/** Where a repository lives, and the only place where git is given the GitHub token. */
export class Remote {
  /** Null for a repository that is not on GitHub. */
  readonly github: GitHubClient | null;
  readonly #location: string;
  readonly #settings: GitHubSettings;

  constructor({ url, path, github }: RepositorySettings, settings: GitHubSettings) {
    this.github = github === undefined ? null : new GitHubClient(github, settings);
    this.#location = url ?? resolve(path ?? "");
    this.#settings = settings;
  }

  /** Runs `git <command> -- <remote> <refs>`. A fetch does not count on objects that are kept apart. */
  async git(
    gitFolder: string,
    command: string[],
    refs: string[],
    signal?: AbortSignal,
    objects: GitOptions["objects"] = "mainOnly",
  ): Promise<GitResult> {
    const origin = webOrigin(this.#settings);
    const isOnGitHub = URL.canParse(this.#location) && new URL(this.#location).origin === origin;
    const token = isOnGitHub ? ((await this.github?.token()) ?? this.#settings.token) : undefined;
    const credentials = token && Buffer.from(`x-access-token:${token}`).toString("base64");
    const config = {
      [`http.${origin}/.extraHeader`]: `Authorization: Basic ${credentials}`,
      // After a redirect git would send the header to the new host too.
      "http.followRedirects": "false",
    };
    const args = [...command, "--", this.#location, ...refs];
    const result = await tryGit(gitFolder, args, { config: token ? config : {}, signal, objects });
    const said = scrub(result.stderr, [token, credentials]).replace(/\s+/g, " ").slice(0, 500);
    return { ...result, stderr: result.exitCode === null ? "the operation timed out" : said };
  }
}
