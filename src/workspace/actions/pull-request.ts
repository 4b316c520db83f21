import type { Octokit } from "@octokit/core";
import type { FileSet } from "../file-set.js";
import { publicApiUrl, scrub } from "../git/remote.js";
import { withScratch } from "../git/scratch.js";
import { cutMiddle } from "../cut.js";
import type { GitHubSettings } from "../settings.js";
import type { ActionOutcome } from "../workspace.js";
import { pushBranch } from "./branch.js";

const maxTitleCharacters = 256;
const maxBodyCharacters = 65_536;
const requestTimeoutMs = 30_000;

interface Proposal {
  base: string;
  head: string;
  title: string;
  body: string;
}

export const failure = (detail: string): ActionOutcome => ({ succeeded: false, detail, url: null });

export function branchFor(taskId: string): string {
  return `tiller/${taskId.replace(/[^\w-]/g, "-")}`;
}

/** Doing it again changes nothing, so one whose outcome was lost can be repeated. */
export async function openPullRequest(
  folder: string,
  files: FileSet,
  request: { taskId: string; title: string; body: string },
  { token, apiUrl = publicApiUrl }: GitHubSettings,
): Promise<ActionOutcome> {
  const { base } = files;
  if (!base)
    return failure("This task has no repository to open a pull request in. Apply its patch instead.");
  const { name, settings } = base.mirror;
  if (!settings.github)
    return failure(`Set repositories.${name}.github in tiller.yml to owner/name to open pull requests.`);
  if (!token) return failure("Set GITHUB_TOKEN to a token that may write contents and pull requests.");

  const branch = branchFor(request.taskId);
  const baseBranch = await base.mirror.baseBranch();
  if (branch === baseBranch) return failure(`${branch} is the base branch, which Tiller never pushes to.`);
  const title = cutMiddle(request.title, maxTitleCharacters).replace(/\s+/g, " ").trim() || branch;
  const code = files.only((entry) => entry.kind !== "document");
  const problem = await withScratch(folder, base, (gitFolder) =>
    pushBranch({ gitFolder, base, files: code, branch, title }),
  );
  if (problem) return failure(problem);

  const github = await import("@octokit/core");
  const octokit = new github.Octokit({
    auth: token,
    baseUrl: apiUrl.replace(/\/$/, ""),
    userAgent: "tiller",
  });
  try {
    const body = cutMiddle(request.body, maxBodyCharacters);
    return await propose(octokit, settings.github, { base: baseBranch, head: branch, title, body });
  } catch (error) {
    const said = cutMiddle(scrub((error as Error).message, [token]), 500);
    return failure(
      `${branch} was pushed, but GitHub did not take the pull request (${said}). Check that GITHUB_TOKEN may write pull requests in ${settings.github}, or open it by hand.`,
    );
  }
}

async function propose(octokit: Octokit, repository: string, proposal: Proposal): Promise<ActionOutcome> {
  const [owner = "", repo = ""] = repository.split("/");
  const common = { owner, repo, request: { signal: AbortSignal.timeout(requestTimeoutMs) } };
  const head = `${owner}:${proposal.head}`;
  const found = await octokit.request("GET /repos/{owner}/{repo}/pulls", { ...common, head, state: "open" });
  const [open] = found.data;
  if (open) {
    const update = { pull_number: open.number, body: withFollowUp(open.body ?? "", proposal.body) };
    await octokit.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { ...common, ...update });
    return { succeeded: true, detail: `Updated pull request #${open.number}.`, url: open.html_url };
  }
  const { data } = await octokit.request("POST /repos/{owner}/{repo}/pulls", {
    ...common,
    ...proposal,
    draft: true,
  });
  return { succeeded: true, detail: `Opened draft pull request #${data.number}.`, url: data.html_url };
}

/** People edit a pull request's description, so what is there stays. */
function withFollowUp(description: string, followUp: string): string {
  // GitHub's editor saves CRLF.
  if (description.replaceAll("\r\n", "\n").includes(followUp)) return description;
  return cutMiddle(`${description}\n\n# Follow-up\n\n${followUp}`, maxBodyCharacters);
}
