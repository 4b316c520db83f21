import { maxFeedbackPerRound } from "../core/branches/feedback.js";
import { clip } from "../core/kernel/decision.js";
import { failedJobs } from "../github/ci.js";
import type { CodeJob } from "./definition.js";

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
