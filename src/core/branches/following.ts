import { sentence, type Text } from "../../text/sentence.js";
import { clip, type Decision, ignored, post, type Refusal, storeBlob } from "../kernel/decision.js";
import { closeHold, holdsOf } from "../kernel/waiting.js";
import { hourMs } from "../policy.js";
import { type Following, maxFeedbackPerRound, type PullRequestSeen } from "./feedback.js";

const maxSeen = 400;

/** After each push to a pull request of the task's own. Failures of the commits before it are out of date. */
export function follow({ task, atMs, policy }: Decision, number: number, url: string): void {
  const known = task.git.following?.number === number ? task.git.following : null;
  task.git.following = {
    number,
    url,
    untilMs: atMs + policy.limits.followDays * 24 * hourMs,
    seen: known?.seen ?? [],
    waiting: known?.waiting.filter(({ kind }) => kind === "comment") ?? [],
    standingBack: false,
    inAdvance: known?.inAdvance ?? null,
  };
}

function tell(d: Decision, { url }: Following, text: Text): void {
  post(d, { kind: "repositoryNews", text, url });
}

function withdrawProposal(d: Decision): void {
  for (const hold of holdsOf(d.task, "feedback")) closeHold(d, hold, { how: "outdated" });
}

/** Why the pull request is followed no longer, if it is not. */
function reasonToStop(
  d: Decision,
  { number, untilMs, seen }: Following,
  state: PullRequestSeen["state"],
): Text | null {
  if (state !== "open") return sentence(state === "merged" ? "github.merged" : "github.closed", { number });
  return d.atMs >= untilMs || seen.length >= maxSeen ? sentence("github.followedEnough", { number }) : null;
}

export function pullRequestSeen(d: Decision, event: PullRequestSeen): Refusal | void {
  const { task } = d;
  const { following, pushed } = task.git;
  if (following?.number !== event.number) return ignored;
  const { number } = following;
  const stop = reasonToStop(d, following, event.state);
  if (stop) {
    withdrawProposal(d);
    task.git.following = null;
    return tell(d, following, stop);
  }
  // While a task is open, its own push may be on the branch before it is in the record.
  const isCurrent = task.phase.name === "ended" && event.pushed === pushed?.commit;
  const standsBack = isCurrent && event.head !== event.pushed && !following.standingBack;
  const fresh = event.feedback.filter(
    ({ id, kind }) => !following.seen.includes(id) && (kind === "comment" || isCurrent),
  );
  const taken = fresh.slice(0, Math.max(0, maxFeedbackPerRound - following.waiting.length));
  if (!standsBack && taken.length === 0) return ignored;

  for (const feedback of taken) {
    const { id, kind, from, where, failsOnBase } = feedback;
    following.seen.push(id);
    if (failsOnBase) tell(d, following, sentence("github.failsOnBase", { number, job: clip(from, 200) }));
    else
      following.waiting.push({
        kind,
        from: clip(from, 80),
        where: clip(where, 160),
        ref: storeBlob(d, feedback),
      });
  }
  if (standsBack) {
    following.standingBack = true;
    following.inAdvance = null;
    tell(d, following, sentence("github.standingBack", { number }));
  }
  if (standsBack || taken.some(({ failsOnBase }) => !failsOnBase)) withdrawProposal(d);
}
