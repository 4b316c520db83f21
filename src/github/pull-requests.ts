import { z } from "zod";
import type { GitHubClient } from "./client.js";

const End = z.object({
  ref: z.string(),
  sha: z.string(),
  /** Null once a fork has been deleted. */
  repo: z.object({ id: z.number() }).nullable(),
});

const Pull = z
  .object({
    number: z.number(),
    html_url: z.string(),
    state: z.enum(["open", "closed"]),
    merged_at: z.string().nullable(),
    title: z.string(),
    body: z.string().nullable(),
    head: End,
    base: End,
  })
  .transform(({ number, html_url, state, merged_at, title, body, head, base }) => ({
    number,
    url: html_url,
    state: merged_at === null ? state : ("merged" as const),
    title,
    body: body ?? "",
    branch: head.ref,
    head: head.sha,
    against: base.ref,
    baseCommit: base.sha,
    fork: head.repo?.id !== base.repo?.id,
  }));
export type Pull = z.infer<typeof Pull>;

const Branch = z.object({ protected: z.boolean(), commit: z.object({ sha: z.string() }) });

export function readPull(github: GitHubClient, number: number): Promise<Pull | null> {
  return github.find(`/pulls/${number}`, Pull);
}

export async function openPullOf(github: GitHubClient, branch: string): Promise<Pull | null> {
  // Without the owner, GitHub ignores the filter and lists every pull request.
  const head = encodeURIComponent(`${github.repository.split("/")[0]}:${branch}`);
  return (await github.list(`/pulls?state=open&head=${head}`, Pull)).find(({ fork }) => !fork) ?? null;
}

export async function readBranch(
  github: GitHubClient,
  name: string,
): Promise<{ head: string; isProtected: boolean } | null> {
  const branch = await github.find(`/branches/${encodeURIComponent(name)}`, Branch);
  return branch && { head: branch.commit.sha, isProtected: branch.protected };
}

export function openDraft(
  github: GitHubClient,
  proposal: { head: string; base: string; title: string; body: string },
): Promise<Pull> {
  return github.write("POST", "/pulls", { ...proposal, draft: true }, Pull);
}

export function setDescription(github: GitHubClient, number: number, body: string): Promise<Pull> {
  return github.write("PATCH", `/pulls/${number}`, { body }, Pull);
}
