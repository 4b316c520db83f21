import { generateKeyPairSync } from "node:crypto";
import { expect, it } from "vitest";
import { checkGitHub } from "../../src/cli/commands/doctor/github.js";
import { failedJobs } from "../../src/github/ci.js";
import { GitHubClient } from "../../src/github/client.js";
import { newComments, postReview } from "../../src/github/comments.js";
import { readPull } from "../../src/github/pull-requests.js";
import type { LocalGitHubOptions } from "../../src/playground/github/server.js";
import { gitHubSettings } from "../../src/settings/github.js";
import { startGitHub } from "../support/github.js";
import { git, temporaryRepository } from "../support/repository.js";

const lines = (changed: string) =>
  Array.from({ length: 20 }, (_, i) => (i === 9 ? changed : `${i + 1}`)).join("\n");

async function withPullRequest(options: Partial<LocalGitHubOptions> = {}) {
  const repository = temporaryRepository({ "a.txt": lines("10") });
  git(repository.clone, ["switch", "--create", "feature"]);
  const head = repository.commit({ "a.txt": lines("ten") });
  const github = await startGitHub(repository, options);
  github.hosted.open({ title: "Spell it", author: "teammate", head: "feature", base: "main" });
  return { ...github, head, first: repository.first, client: new GitHubClient(github.repository, github) };
}

function appKeys() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return {
    publicKey: publicKey.export({ type: "spki", format: "pem" }).toString(),
    privateKey: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
  };
}

it("reads every page, also one that follows an unchanged page, and pays nothing for what has not changed", async () => {
  const { client, hosted, access } = await withPullRequest();
  for (let i = 0; i < 100; i++) hosted.comment(1, "teammate", `Comment ${i}`);
  const seen = (await newComments(client, 1, [])).map(({ id }) => id);
  expect(seen).toHaveLength(100);
  const { remaining } = access.rate;
  expect([await newComments(client, 1, seen), access.rate.remaining]).toEqual([[], remaining]);
  hosted.comment(1, "teammate", "One more");
  expect(await newComments(client, 1, seen)).toMatchObject([{ text: "One more" }]);
});

it("takes only what writers have sent, and finds a pending review's comments once it is sent", async () => {
  const { client, hosted } = await withPullRequest();
  const review = hosted.review(1, "teammate", {
    body: "",
    state: "PENDING",
    comments: [{ path: "a.txt", line: 10, body: "Why?" }],
  });
  hosted.records.writers.push("ci[bot]", "lead");
  hosted.comment(1, "stranger", "From a stranger");
  hosted.comment(1, "ci[bot]", "From a bot");
  hosted.review(1, "lead", { body: "Looks good", state: "APPROVED", comments: [] });
  expect(await newComments(client, 1, [])).toEqual([]);
  review.state = "COMMENTED";
  expect(await newComments(client, 1, [])).toMatchObject([{ text: "Why?", where: "a.txt:10" }]);
});

it("is refused a whole review for one line outside the diff", async () => {
  const { client, hosted, head } = await withPullRequest();
  const post = (...numbers: number[]) =>
    postReview(client, 1, {
      key: "k",
      commit: head,
      body: "A review",
      comments: numbers.map((line) => ({ path: "a.txt", line, body: "Here" })),
    });
  await expect(post(10, 14)).rejects.toThrow("Line could not be resolved");
  expect(hosted.records.comments).toEqual([]);
  await post(7, 13);
  expect(hosted.records.comments).toHaveLength(2);
});

it("asks nothing more while it is rate limited", async () => {
  const { client, access, requests } = await withPullRequest();
  access.rate.remaining = 0;
  for (let i = 0; i < 2; i++)
    await expect(readPull(client, 1)).rejects.toMatchObject({
      fault: { kind: "passing", retryAfterMs: expect.any(Number) },
    });
  expect(requests).toHaveLength(1);
});

it("reads the newest run's failed jobs, and knows those that fail on the base too", async () => {
  const { client, hosted, head, first } = await withPullRequest();
  const job = (name: string, passed: boolean) => ({
    name,
    passed,
    log: `\u001b[31m${name} says no\u001b[0m\n##[error]Failed\nCleaning up`,
  });
  hosted.addRun(first, [job("lint", false), job("test", true)]);
  hosted.addRun(head, [job("flaky", false)]);
  hosted.addRun(head, [job("flaky", true), job("lint", false), job("test", false)]);
  expect(await failedJobs(client, { commit: head, base: first, seen: [], limit: 5 })).toMatchObject([
    { from: "CI / lint", failsOnBase: true },
    { from: "CI / test", failsOnBase: false, text: "test says no\n##[error]Failed" },
  ]);
});

async function withCheckRuns(options: Partial<LocalGitHubOptions>) {
  const github = await withPullRequest(options);
  const { client, hosted, head, first } = github;
  const job = (name: string, passed = false) => ({ name, passed, log: `${name} says no` });
  hosted.addRun(first, [job("scan")], "other-ci");
  hosted.addRun(head, [job("test")]);
  hosted.addRun(head, [job("flaky")], "other-ci");
  hosted.addRun(head, [job("flaky", true), job("scan"), job("build")], "other-ci");
  const failures = (seen: string[] = []) => failedJobs(client, { commit: head, base: first, seen, limit: 5 });
  return { ...github, failures };
}

it("reads other apps' newest check runs, and counts a job of Actions once", async () => {
  const { failures } = await withCheckRuns({ scopes: ["repo"] });
  const found = await failures();
  expect(found).toMatchObject([
    { from: "CI / test" },
    { from: "scan", failsOnBase: true },
    { from: "build", failsOnBase: false, text: "build\n\nbuild says no" },
  ]);
  expect(await failures(found.map(({ id }) => id))).toEqual([]);
});

it("goes on without check runs for a fine-grained token, and does not pay for the refusal at each poll", async () => {
  const { failures, access, requests } = await withCheckRuns({});
  expect(await failures()).toMatchObject([{ from: "CI / test" }]);
  const seen = (await failures()).map(({ id }) => id);
  const { remaining } = access.rate;
  expect([await failures(seen), access.rate.remaining]).toEqual([[], remaining]);
  const asked = requests.filter(({ path }) => path.endsWith("/check-runs"));
  expect(asked.map(({ status }) => status)).toEqual([403, 403]);
});

it("signs in as an App, and doctor names each permission that it or a token lacks", async () => {
  const { publicKey, privateKey } = appKeys();
  const permissions = { contents: "write", pull_requests: "read", statuses: "read" } as const;
  const { client, apiUrl, repository } = await withPullRequest({ app: { id: "42", publicKey }, permissions });
  const asApp = (key: string, name = repository) =>
    new GitHubClient(
      name,
      gitHubSettings({ GITHUB_API_URL: apiUrl, GITHUB_APP_ID: "42", GITHUB_APP_PRIVATE_KEY: key }),
    );
  const lacks = async (github: GitHubClient) =>
    (await checkGitHub(github)).flatMap(
      ({ status, text }) =>
        /lacks the permission (.+?) \(/
          .exec(text)
          ?.slice(1)
          .map((name) => `${status} ${name}`) ?? [],
    );

  expect(await lacks(asApp(privateKey.replaceAll("\n", "\\n")))).toEqual([
    "FAIL Pull requests",
    "note Workflows",
    "note Actions",
    "note Checks",
  ]);
  expect(await lacks(client)).toEqual(["FAIL Pull requests", "note Actions", "note Checks"]);
  expect(await lacks((await withPullRequest({ scopes: ["repo"] })).client)).toEqual(["note Workflows"]);
  await expect(readPull(asApp(appKeys().privateKey), 1)).rejects.toThrow("GITHUB_APP_PRIVATE_KEY");
  await expect(readPull(asApp(privateKey, "acme/other"), 1)).rejects.toThrow("not installed on acme/other");
  expect(() => asApp("missing.pem")).toThrow("neither a private key nor the path");
});
