import { resolve } from "node:path";
import type { GitHubSettings, RepositorySettings } from "../settings.js";
import { type GitResult, tryGit } from "./git.js";

export const publicApiUrl = "https://api.github.com";

export function scrub(text: string, secrets: (string | undefined)[]): string {
  return secrets
    .filter((secret): secret is string => Boolean(secret))
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

/** Where a repository lives, and the only place where git is given the GitHub token. */
export class Remote {
  readonly #location: string;
  readonly #config: Record<string, string> = {};
  readonly #secrets: string[] = [];

  constructor(settings: RepositorySettings, { token, apiUrl = publicApiUrl }: GitHubSettings) {
    this.#location = settings.url ?? resolve(settings.path ?? "");
    const origin = new URL(apiUrl).origin.replace("://api.", "://");
    if (token && URL.canParse(this.#location) && new URL(this.#location).origin === origin) {
      const credentials = Buffer.from(`x-access-token:${token}`).toString("base64");
      this.#secrets = [token, credentials];
      this.#config = {
        [`http.${origin}/.extraHeader`]: `Authorization: Basic ${credentials}`,
        // After a redirect git would send the header to the new host too.
        "http.followRedirects": "false",
      };
    }
  }

  /** Runs `git <command> -- <remote> <refs>`. */
  async git(gitFolder: string, command: string[], refs: string[], signal?: AbortSignal): Promise<GitResult> {
    const args = [...command, "--", this.#location, ...refs];
    const result = await tryGit(gitFolder, args, { config: this.#config, signal });
    const said = scrub(result.stderr, this.#secrets).replace(/\s+/g, " ").slice(0, 500);
    return { ...result, stderr: result.exitCode === null ? "the operation timed out" : said };
  }
}
