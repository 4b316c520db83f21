import { maxFeedbackPerRound } from "../core/branches/feedback.js";
import type { Result } from "../core/events.js";
import { grantedRepositories } from "../core/intake/repositories.js";
import type { Job } from "../core/jobs.js";
import { clip } from "../core/kernel/decision.js";
import { failedJobs } from "../github/ci.js";
import { readPull } from "../github/pull-requests.js";
import { isLinkInto } from "../workspace/git/locate.js";
import type { JobContext } from "./context.js";
import type { CodeJob } from "./definition.js";
import { repositoryInView } from "./inputs/repository-in-view.js";

const descriptionLength = 4000;

/** Finds the branch, commit or pull request that a task is to be on, and for a repair of CI what failed there. */
export const locateJob: CodeJob<"locate"> = {
  async run({ workspaces, task, blobs }, { repository, named }, signal) {
    const found = await workspaces.locate(repository, named, signal);
    if ("similar" in found) return { place: null, similar: found.similar, failures: [] };
    const { place } = found;
    const github = task.brief?.purpose === "fixCi" ? workspaces.github(repository) : null;
    const request = { commit: place.commit, base: null, seen: [], limit: maxFeedbackPerRound };
    const failures = (github ? await failedJobs(github, request) : []).map((job) => ({
      kind: job.kind,
      from: clip(job.from, 80),
      where: "",
      ref: blobs.add(job),
    }));
    return { place, similar: [], failures };
  },
};

/** Finds the same for an answer, which reads it without the task moving there. A link says which repository is meant. */
export async function seek(
  context: JobContext,
  job: Job,
  name: string,
  signal: AbortSignal,
): Promise<Result> {
  const { workspaces, task, policy, blobs } = context;
  const link = URL.parse(name);
  const repository =
    grantedRepositories(task, policy).find((one) => link && isLinkInto(workspaces.github(one), link)) ??
    (await repositoryInView(context, job));
  if (repository === null) return { type: "sought", repository, similar: [] };
  const found = await workspaces.locate(repository, name, signal);
  if ("similar" in found) return { type: "sought", repository, similar: found.similar };
  const { place } = found;
  const github = workspaces.github(repository);
  const pull = github && place.pullRequest && (await readPull(github, place.pullRequest.number));
  const overview = blobs.add({
    ...(await workspaces.overview(repository, place, signal)),
    description: pull ? clip(`${pull.title}\n\n${pull.body}`, descriptionLength) : "",
  });
  return { type: "sought", browsed: { repository, commit: place.commit, named: { name, place, overview } } };
}
