import { onTestFinished } from "vitest";
import { HostedRepository } from "../../src/playground/github/repository.js";
import {
  type LocalGitHubOptions,
  type SeenRequest,
  startLocalGitHub,
} from "../../src/playground/github/server.js";

/** Call inside a test. The playground's GitHub, with one private repository whose branches are those of the bare `remote`. */
export async function startGitHub(
  { remote, repository = "acme/app" }: { remote: string; repository?: string },
  options: Partial<LocalGitHubOptions> = {},
) {
  const token = "dummy-github-token";
  const hosted = new HostedRepository(repository, remote);
  const requests: SeenRequest[] = [];
  const { origin, apiUrl, access, close } = await startLocalGitHub({
    token,
    repositories: [hosted],
    ...options,
    onRequest(request) {
      requests.push(request);
      return options.onRequest?.(request);
    },
  });
  onTestFinished(close);
  const cloneUrl = `${origin}/${repository}.git`;
  return {
    origin,
    apiUrl,
    cloneUrl,
    repository,
    token,
    access,
    hosted,
    pulls: hosted.records.pulls,
    requests,
  };
}
