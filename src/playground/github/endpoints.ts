import { z } from "zod";
import { type Comment, found, invalid, type Pull, Refusal, type Review, type Run } from "./records.js";
import type { HostedRepository } from "./repository.js";

export interface Call {
  repository: HostedRepository;
  /** The repository's page. */
  page: string;
  login: string;
  /** What the endpoint's pattern captured. */
  path: string[];
  query: URLSearchParams;
  body: unknown;
}

/** A list is cut into pages, and put under `field` if one is named. A log is served through a redirect. */
export type Answer =
  { value: object } | { list: object[]; field?: string; beside?: object } | { log: string };

type Endpoint = [method: string, pattern: RegExp, permission: string, answer: (call: Call) => Answer];

const words = z.string().max(65_536);
const Said = z.object({ body: words.min(1) });
const Description = z.object({ title: z.string().min(1).max(256), body: words.default("") });
const NewPull = Description.extend({ head: z.string(), base: z.string(), draft: z.boolean().default(false) });
const NewReview = z
  .object({
    commit_id: z.string().optional(),
    body: words.default(""),
    event: z.enum(["APPROVE", "REQUEST_CHANGES", "COMMENT"]).optional(),
    comments: z
      .array(Said.extend({ path: z.string(), line: z.int(), side: z.enum(["LEFT", "RIGHT"]).optional() }))
      .default([]),
  })
  .refine(({ event, body }) => body !== "" || event === undefined || event === "APPROVE");
const states = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" } as const;

function parsed<T>(schema: z.ZodType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  if (error) throw invalid({ code: "invalid", field: error.issues[0]?.path.join(".") });
  return data;
}

const user = (login: string): object => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });
const pullOf = ({ repository, path }: Call): Pull => repository.pull(Number(path[0]));
const labelOf = ({ repository }: Call, { fork, author, head }: Pull): string =>
  `${fork ? author : repository.name.split("/")[0]}:${head}`;

function shownPull(call: Call, pull: Pull): object {
  const { repository, page } = call;
  const { number, title, body, draft, state, head, base, fork, author } = pull;
  return {
    number,
    title,
    body: body || null,
    draft,
    user: user(author),
    state: state === "open" ? "open" : "closed",
    merged_at: state === "merged" ? new Date(0).toISOString() : null,
    html_url: `${page}/pull/${number}`,
    head: { ref: head, label: labelOf(call, pull), sha: repository.headOf(pull), repo: { id: fork ? 2 : 1 } },
    base: { ref: base, sha: repository.branchHead(base) ?? repository.headOf(pull), repo: { id: 1 } },
  };
}

function shownComment({ page }: Call, { id, pull, author, body, on }: Comment): object {
  return {
    id,
    body,
    user: user(author),
    html_url: `${page}/pull/${pull}#${on ? "discussion_r" : "issuecomment-"}${id}`,
    ...(on && { path: on.path, line: on.line, side: "RIGHT", pull_request_review_id: on.review }),
    ...(on?.replyTo && { in_reply_to_id: on.replyTo }),
  };
}

function shownReview({ page }: Call, { id, pull, author, body, commit, state }: Review): object {
  const html_url = `${page}/pull/${pull}#pullrequestreview-${id}`;
  return { id, body, state, user: user(author), commit_id: commit, html_url };
}

const conclusion = (passed: boolean): object => ({
  status: "completed",
  conclusion: passed ? "success" : "failure",
});

function shownRun({ id, commit, jobs }: Run): object {
  return {
    id,
    workflow_id: 1,
    name: "CI",
    head_sha: commit,
    ...conclusion(jobs.every(({ passed }) => passed)),
  };
}

function listPulls(call: Call): Answer {
  const state = call.query.get("state") ?? "open";
  // GitHub ignores a head filter that lacks the owner.
  const label = call.query.get("head")?.match(/^.+:.+$/)?.[0];
  const pulls = call.repository.records.pulls
    .filter((pull) => state === "all" || (pull.state === "open") === (state === "open"))
    .filter((pull) => !label || labelOf(call, pull) === label);
  return { list: pulls.map((pull) => shownPull(call, pull)).reverse() };
}

/** A pending review is seen by its author alone. */
function reviewsFor(call: Call): Review[] {
  const { number } = pullOf(call);
  return call.repository.records.reviews.filter(
    ({ pull, state, author }) => pull === number && (state !== "PENDING" || author === call.login),
  );
}

function listComments(call: Call, onLines: boolean): Answer {
  const { number } = pullOf(call);
  const reviews = reviewsFor(call).map(({ id }) => id);
  const comments = call.repository.records.comments.filter(
    ({ pull, on }) => pull === number && (on ? onLines && reviews.includes(on.review) : !onLines),
  );
  return { list: comments.map((comment) => shownComment(call, comment)) };
}

function createReview(call: Call): Answer {
  const { commit_id: commit, event, ...rest } = parsed(NewReview, call.body);
  const review = { ...rest, commit, state: event ? states[event] : ("PENDING" as const) };
  return { value: shownReview(call, call.repository.review(pullOf(call).number, call.login, review)) };
}

function createReply(call: Call): Answer {
  const { body } = parsed(Said, call.body);
  const reply = call.repository.reply(pullOf(call).number, call.login, Number(call.path[1]), body);
  return { value: shownComment(call, reply) };
}

function createComment(call: Call): Answer {
  const { body } = parsed(Said, call.body);
  return { value: shownComment(call, call.repository.comment(pullOf(call).number, call.login, body)) };
}

function createPull(call: Call): Answer {
  return {
    value: shownPull(call, call.repository.open({ ...parsed(NewPull, call.body), author: call.login })),
  };
}

function updatePull(call: Call): Answer {
  const update = parsed(z.object({ title: Description.shape.title, body: words }).partial(), call.body);
  return { value: shownPull(call, Object.assign(pullOf(call), update)) };
}

function createRef({ repository, body }: Call): Answer {
  const { ref, sha } = parsed(
    z.object({ ref: z.string().startsWith("refs/"), sha: z.hex().length(40) }),
    body,
  );
  if (repository.git("update-ref", ref, sha, "") === null) throw invalid("Reference update failed");
  return { value: { ref, object: { sha } } };
}

function readBranch({ repository, path: [name = ""] }: Call): Answer {
  const commit = { sha: found(repository.branchHead(name)) };
  return { value: { name, commit, protected: repository.records.protectedBranches.includes(name) } };
}

function readPermission({ repository, path: [login = ""] }: Call): Answer {
  return { value: { permission: repository.records.writers.includes(login) ? "write" : "read" } };
}

function listRuns({ repository, query }: Call): Answer {
  const runs = repository.records.runs.filter(
    ({ commit, app }) => !app && commit === (query.get("head_sha") ?? commit),
  );
  return { list: runs.map(shownRun).reverse(), field: "workflow_runs" };
}

function listJobs({ repository, path, page }: Call): Answer {
  const run = found(repository.records.runs.find(({ id, app }) => !app && id === Number(path[0])));
  const list = run.jobs.map(({ id, name, passed }) => ({
    id,
    name,
    html_url: `${page}/actions/runs/${run.id}`,
    ...conclusion(passed),
  }));
  return { list, field: "jobs" };
}

function readLog({ repository, path }: Call): Answer {
  const { log } = found(
    repository.records.runs
      .flatMap(({ jobs, app }) => (app ? [] : jobs))
      .find(({ id }) => id === Number(path[0])),
  );
  return { log: log.replaceAll(/^/gm, `${new Date(0).toISOString()} `) };
}

/** Each job of Actions is a check run too, with no output. Every run is a suite of its own, so older ones stay listed. */
function listCheckRuns({ repository, path, page }: Call): Answer {
  const sha = repository.commitOf(path[0] ?? "");
  if (!sha) throw new Refusal(422, `No commit found for SHA: ${path[0]}`);
  const { runs } = repository.records;
  const list = runs
    .filter(({ commit }) => commit === sha)
    .flatMap(({ app, jobs }) =>
      jobs.map(({ id, name, passed, log }) => ({
        id,
        name,
        head_sha: sha,
        html_url: `${page}/runs/${id}`,
        app: { id: runs.find((run) => run.app === app)?.id, slug: app ?? "github-actions" },
        output: { title: app ? name : null, summary: app ? log : null, text: null },
        ...conclusion(passed),
      })),
    );
  return { list: list.reverse(), field: "check_runs" };
}

/** Nothing here sets a status, and GitHub calls a commit with no statuses pending. */
function readStatus({ repository, path }: Call): Answer {
  return {
    list: [],
    field: "statuses",
    beside: { state: "pending", sha: found(repository.commitOf(path[0] ?? "")) },
  };
}

/** Under `/repos/owner/name`. A GET needs to read its permission, and anything else to write it. */
export const endpoints: Endpoint[] = [
  [
    "GET",
    /^$/,
    "metadata",
    ({ repository }) => ({ value: { id: 1, full_name: repository.name, private: true } }),
  ],
  ["GET", /^\/branches\/(.+)$/, "contents", readBranch],
  ["POST", /^\/git\/refs$/, "contents", createRef],
  ["GET", /^\/collaborators\/([^/]+)\/permission$/, "metadata", readPermission],
  ["GET", /^\/pulls$/, "pull_requests", listPulls],
  ["POST", /^\/pulls$/, "pull_requests", createPull],
  ["GET", /^\/pulls\/(\d+)$/, "pull_requests", (call) => ({ value: shownPull(call, pullOf(call)) })],
  ["PATCH", /^\/pulls\/(\d+)$/, "pull_requests", updatePull],
  [
    "GET",
    /^\/pulls\/(\d+)\/reviews$/,
    "pull_requests",
    (call) => ({ list: reviewsFor(call).map((one) => shownReview(call, one)) }),
  ],
  ["POST", /^\/pulls\/(\d+)\/reviews$/, "pull_requests", createReview],
  ["GET", /^\/pulls\/(\d+)\/comments$/, "pull_requests", (call) => listComments(call, true)],
  ["POST", /^\/pulls\/(\d+)\/comments\/(\d+)\/replies$/, "pull_requests", createReply],
  ["GET", /^\/issues\/(\d+)\/comments$/, "pull_requests", (call) => listComments(call, false)],
  ["POST", /^\/issues\/(\d+)\/comments$/, "pull_requests", createComment],
  ["GET", /^\/actions\/runs$/, "actions", listRuns],
  ["GET", /^\/actions\/runs\/(\d+)\/jobs$/, "actions", listJobs],
  ["GET", /^\/actions\/jobs\/(\d+)\/logs$/, "actions", readLog],
  ["GET", /^\/commits\/(.+)\/check-runs$/, "checks", listCheckRuns],
  ["GET", /^\/commits\/(.+)\/status$/, "statuses", readStatus],
];
