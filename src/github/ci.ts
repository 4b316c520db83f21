import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { Feedback } from "../core/branches/feedback.js";
import type { GitHubClient } from "./client.js";

const maxLogCharacters = 6000;
const failed = new Set(["failure", "timed_out", "error"]);

const Run = z.object({
  id: z.number(),
  workflow_id: z.number(),
  name: z.string().nullable(),
  conclusion: z.string().nullable(),
});
const Job = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
});
const Status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: z.string().nullable(),
  target_url: z.string().nullable(),
});

const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
  app: z.object({ id: z.number(), slug: z.string().optional() }).nullable(),
  output: z.object({
    title: z.string().nullable(),
    summary: z.string().nullable(),
    text: z.string().nullable(),
  }),
});

interface Failure {
  id: string;
  name: string;
  url: string;
  readLog(): Promise<string>;
}

/** A job's log ends in clean-up, so what is kept leads up to its last error. */
function endOfLog(log: string): string {
  const plain = stripVTControlCharacters(log).replaceAll(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm, "");
  const lineEnd = plain.includes("##[error]") ? plain.indexOf("\n", plain.lastIndexOf("##[error]")) : -1;
  return (lineEnd < 0 ? plain : plain.slice(0, lineEnd)).slice(-maxLogCharacters).toWellFormed();
}

/** Those of apps other than Actions, whose jobs are check runs too. GitHub refuses them to a fine-grained token. */
async function failedCheckRuns(github: GitHubClient, commit: string): Promise<Failure[]> {
  const runs = await github.listIfPermitted(`/commits/${commit}/check-runs`, CheckRun, "check_runs");
  const newest = new Map(
    runs.toSorted((a, b) => a.id - b.id).map((run) => [`${run.app?.id} ${run.name}`, run]),
  );
  return [...newest.values()]
    .filter(({ app, conclusion }) => app?.slug !== "github-actions" && failed.has(conclusion ?? ""))
    .map(({ id, name, html_url, output: { title, summary, text } }) => ({
      id: `check-${id}`,
      name,
      url: html_url ?? "",
      readLog: async () =>
        cutMiddle(stripVTControlCharacters([title, summary, text].filter(Boolean).join("\n\n"))),
    }));
}

/** A report opens with its verdict, and often ends with a log. */
function cutMiddle(report: string): string {
  const half = maxLogCharacters / 2;
  if (report.length <= maxLogCharacters) return report;
  return `${report.slice(0, half)}\n…\n${report.slice(3 - half)}`.toWellFormed();
}

/** Workflow runs, check runs and commit statuses. */
async function failuresOf(github: GitHubClient, commit: string): Promise<Failure[]> {
  const runs = await github.list(`/actions/runs?head_sha=${commit}`, Run, "workflow_runs");
  const newest = new Map(runs.toSorted((a, b) => a.id - b.id).map((run) => [run.workflow_id, run]));
  const failures: Failure[] = [];
  for (const run of newest.values()) {
    if (!failed.has(run.conclusion ?? "")) continue;
    const jobs = await github.list(`/actions/runs/${run.id}/jobs`, Job, "jobs");
    for (const { id, name, html_url } of jobs.filter(({ conclusion }) => failed.has(conclusion ?? ""))) {
      failures.push({
        id: `job-${id}`,
        name: [run.name, name].filter(Boolean).join(" / "),
        url: html_url ?? "",
        readLog: async () => endOfLog((await github.find(`/actions/jobs/${id}/logs`, z.string())) ?? ""),
      });
    }
  }
  failures.push(...(await failedCheckRuns(github, commit)));
  const statuses = await github.list(`/commits/${commit}/status`, Status, "statuses");
  for (const { id, context, target_url, description } of statuses.filter(({ state }) => failed.has(state)))
    failures.push({
      id: `status-${id}`,
      name: context,
      url: target_url ?? "",
      readLog: async () => description ?? "",
    });
  return failures;
}

/** The failed jobs of a commit that are not in `seen`, each compared by name with those of `base`. */
export async function failedJobs(
  github: GitHubClient,
  { commit, base, seen, limit }: { commit: string; base: string | null; seen: string[]; limit: number },
): Promise<Feedback[]> {
  const fresh = (await failuresOf(github, commit)).filter(({ id }) => !seen.includes(id)).slice(0, limit);
  const onBase = fresh.length > 0 && base !== null ? await failuresOf(github, base) : [];
  const jobs: Feedback[] = [];
  for (const failure of fresh) {
    const { id, name, url } = failure;
    const failsOnBase = onBase.some((other) => other.name === name);
    const text = await failure.readLog();
    jobs.push({ id, kind: "failure", from: name, where: "", text, url, thread: null, failsOnBase });
  }
  return jobs;
}
