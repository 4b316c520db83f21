import { JobFault } from "../../core/kernel/fault.js";
import type { GitHubClient } from "../../github/client.js";
import { postReplies } from "../../github/comments.js";
import {
  openDraft,
  openPullOf,
  type Pull,
  readBranch,
  readPull,
  setDescription,
} from "../../github/pull-requests.js";
import { catalogFor } from "../../text/languages.js";
import { sentence, type Text } from "../../text/sentence.js";
import { cutMiddle } from "../cut.js";
import type { FileSet } from "../file-set.js";
import type { Base } from "../git/mirror.js";
import { withScratch } from "../git/scratch.js";
import type { ActionOutcome, PushRequest } from "../workspace.js";
import { pushCommit } from "./branch.js";

const maxTitleCharacters = 256;
const maxBodyCharacters = 65_536;

export const failure = (detail: Text): ActionOutcome => ({ succeeded: false, detail, url: null });

/** Pushes, and then opens the pull request or adds to it. Doing it again changes nothing, so one whose outcome was lost can be repeated. */
export async function pushAndPropose(
  { folder, github, base }: { folder: string; github: GitHubClient; base: Base },
  files: FileSet,
  request: PushRequest,
): Promise<ActionOutcome> {
  const { target } = request;
  const { branch } = target;
  const moved = { ...failure(sentence("github.movedOn", { branch })), moved: true };
  const baseBranch = await base.mirror.baseBranch();
  if (branch === baseBranch) return failure(sentence("github.isBaseBranch", { branch }));
  const known =
    target.kind === "push" ? await readPull(github, target.pullRequest) : await openPullOf(github, branch);
  // What made the branch fit to push to when the card was shown has to hold still.
  if (target.kind === "push" && (known?.state !== "open" || (await readBranch(github, branch))?.isProtected))
    return moved;

  const title = cutMiddle(request.title, maxTitleCharacters).replace(/\s+/g, " ").trim() || branch;
  const code = files.only((entry) => entry.kind !== "document");
  const commit = await withScratch(folder, base, (gitFolder) =>
    pushCommit({ gitFolder, base, files: code, branch, mayCreate: target.kind === "open", title }),
  );
  if (commit === null) return moved;

  try {
    const body = cutMiddle(request.body, maxBodyCharacters);
    const words = catalogFor(request.language).github.posted;
    const against = (target.kind === "open" && target.against) || baseBranch;
    const { number, url } = known ?? (await openDraft(github, { head: branch, base: against, title, body }));
    if (known) await addEvidence(github, known, words.followUp, body);
    const replies = request.replies.map((reply) => ({
      ...reply,
      body: `${words.asOf({ commit })}\n\n${reply.body}`,
    }));
    await postReplies(github, number, replies);
    const detail =
      target.kind === "open"
        ? sentence("github.opened", { number })
        : sentence("github.pushed", { commit: commit.slice(0, 12), branch, number, replies: replies.length });
    return { succeeded: true, detail, url, pushed: { commit, pullRequest: number } };
  } catch (error) {
    if (!(error instanceof JobFault)) throw error;
    return failure(sentence("github.pushedButNotDone", { branch, cause: error.fault.cause }));
  }
}

/** People write and edit a pull request's description, so what is there stays. */
async function addEvidence(github: GitHubClient, pull: Pull, title: string, evidence: string): Promise<void> {
  // GitHub's editor saves CRLF.
  if (pull.body.replaceAll("\r\n", "\n").includes(evidence)) return;
  const heading = `\n\n# ${title}\n\n`;
  const room = maxBodyCharacters - pull.body.length - heading.length;
  if (room >= 1000)
    await setDescription(github, pull.number, pull.body + heading + cutMiddle(evidence, room));
}
