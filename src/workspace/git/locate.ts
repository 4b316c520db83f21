import { baseBranchName, type Place } from "../../core/branches/place.js";
import type { GitHubClient } from "../../github/client.js";
import { openPullOf, type Pull, readBranch, readPull } from "../../github/pull-requests.js";
import { webOrigin } from "../../github/settings.js";
import type { Located } from "../workspace.js";
import { tryGit } from "./git.js";
import type { Mirror } from "./mirror.js";

const maxSuggestions = 3;

/** Finds a branch, tag, commit or pull request by its name, number or link, and fetches it. None of its code runs. */
export async function locate(mirror: Mirror, named: string, signal: AbortSignal): Promise<Located> {
  await mirror.update(signal);
  if (named === baseBranchName)
    return { place: await atBranch(mirror, await mirror.baseBranch(signal), signal) };
  const { github } = mirror.remote;
  const refs = await mirror.refs(signal);
  const name =
    URL.canParse(named) && named.includes("://") ? nameInLink(new URL(named), github, refs) : named;
  const number = /^#(\d{1,9})$/.exec(name)?.[1];
  const pull = number && github ? await readPull(github, Number(number)) : null;
  if (pull) return { place: await atPull(mirror, pull, signal) };

  const branch = [name, name.replace(/^(origin|refs\/heads)\//, "")].find((one) =>
    refs.has(`refs/heads/${one}`),
  );
  if (branch !== undefined) return { place: await atBranch(mirror, branch, signal) };
  const place = refs.has(`refs/tags/${name}`)
    ? await atCommit(mirror, await mirror.fetch(`refs/tags/${name}`, signal), false)
    : await findCommit(mirror, name, signal);
  return place ? { place } : { similar: similarBranches(name, refs) };
}

export function isLinkInto(github: GitHubClient | null, link: URL): boolean {
  if (!github || link.origin !== webOrigin(github.settings)) return false;
  return link.pathname.toLowerCase().startsWith(`/${github.repository.toLowerCase()}/`);
}

/** A link is only read, never followed. One into another repository names nothing here. */
function nameInLink(link: URL, github: GitHubClient | null, refs: Map<string, string>): string {
  const [, kind, rest = ""] = /^\/[^/]+\/[^/]+\/(pull|tree|blob|commits?)\/(.+)$/.exec(link.pathname) ?? [];
  if (!isLinkInto(github, link)) return "";
  const parts = new URLSearchParams(`path=${rest.replaceAll("+", "%2B")}`).get("path")?.split("/") ?? [];
  if (kind === "pull") return `#${parts[0]}`;
  // A folder's path can follow the branch, and both can hold slashes.
  const prefixes = parts.map((_, i) => parts.slice(0, i + 1).join("/"));
  return prefixes.findLast((prefix) => refs.has(`refs/heads/${prefix}`)) ?? parts[0] ?? "";
}

async function ask(mirror: Mirror, ...args: string[]): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(mirror.gitFolder, args);
  return exitCode === 0 ? stdout.toString().trim() : null;
}

async function atCommit(mirror: Mirror, commit: string, foreign: boolean): Promise<Place> {
  return { commit, branch: null, pullRequest: null, inBase: await mirror.isInBase(commit), foreign };
}

async function atBranch(mirror: Mirror, name: string, signal: AbortSignal): Promise<Place> {
  const { github } = mirror.remote;
  const isBase = name === (await mirror.baseBranch(signal));
  const pull = github?.signsIn && !isBase ? await openPullOf(github, name) : null;
  if (pull) return atPull(mirror, pull, signal);
  const place = await atCommit(mirror, await mirror.fetch(`refs/heads/${name}`, signal), false);
  return { ...place, branch: await describeBranch(mirror, name, signal) };
}

async function describeBranch(mirror: Mirror, name: string, signal: AbortSignal): Promise<Place["branch"]> {
  const { github } = mirror.remote;
  const found = github?.signsIn ? await readBranch(github, name) : null;
  return {
    name,
    isProtected: found?.isProtected ?? true,
    isBase: name === (await mirror.baseBranch(signal)),
  };
}

async function atPull(mirror: Mirror, pull: Pull, signal: AbortSignal): Promise<Place> {
  const { number, url, state, against, fork } = pull;
  const hasBranch = state === "open" && !fork;
  // GitHub moves a pull request's own ref a little after its branch.
  const commit = await (hasBranch
    ? mirror.fetch(`refs/heads/${pull.branch}`, signal)
    : mirror.fetchAny(`refs/pull/${number}/head`, signal));
  const baseCommit = await (state === "open"
    ? mirror.fetch(`refs/heads/${against}`, signal)
    : mirror.fetchAny(pull.baseCommit, signal));
  const mergeBase = (await ask(mirror, "merge-base", baseCommit, commit)) ?? baseCommit;
  return {
    ...(await atCommit(mirror, commit, fork)),
    branch: hasBranch ? await describeBranch(mirror, pull.branch, signal) : null,
    pullRequest: { number, url, state, against, mergeBase },
  };
}

async function findCommit(mirror: Mirror, digits: string, signal: AbortSignal): Promise<Place | null> {
  if (!/^[0-9a-f]{7,40}$/i.test(digits)) return null;
  await mirror.fetchAll(signal);
  if (digits.length === 40) await mirror.fetchApart(digits, signal);
  const commit = await ask(mirror, "rev-parse", "--verify", "--quiet", `${digits}^{commit}`);
  if (commit === null) return null;
  // GitHub also serves the commits of every fork, so one that none of the repository's refs holds is foreign.
  const holder = await ask(mirror, "for-each-ref", "--count=1", `--contains=${commit}`, "refs/all");
  return atCommit(mirror, commit, !holder);
}

function similarBranches(name: string, refs: Map<string, string>): string[] {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return [...refs.keys()]
    .filter((ref) => ref.startsWith("refs/heads/"))
    .map((ref) => ref.slice("refs/heads/".length))
    .map((branch) => ({ branch, shared: words.filter((word) => branch.toLowerCase().includes(word)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, maxSuggestions)
    .map(({ branch }) => branch);
}
