import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { play } from "../../src/playground/playback.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { PEOPLE } from "../../src/playground/slack/team.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { press } from "../support/cards.js";
import { startGitHub } from "../support/github.js";
import { git, temporaryRepository } from "../support/repository.js";
import { example, projectRoot, startTiller, unpaced, until } from "../support/tiller.js";
import { answerFrom, coding, edit, finish, kept, lacksNative, nodeTests, run, tap } from "./code-script.js";
import { reading } from "./scripted-model.js";

const leaveApproval = example("leave-approval");
const deployKey = "dummy-deploy-key";
const deploy = 'node scripts/deploy.js && echo "Signed with $DEPLOY_KEY"';

const followUp = {
  brief: { title: "Leave approvals", repository: "leave-app" },
  steps: [coding("readme")],
  work: {
    readme: [
      [[edit("README.md", "leave requests.", "leave requests and their approvals."), run("env")], [finish]],
    ],
  },
};

async function setUp() {
  const files = join(projectRoot, "examples/leave-approval/repository");
  const repository = temporaryRepository({}, (clone) => cpSync(files, clone, { recursive: true }));
  const github = await startGitHub(repository);
  const vendor = await startVendorServer({
    answer(call) {
      if (!call.prompt.includes("update the README")) return play([leaveApproval], call);
      if (call.label?.role !== "navigator-mention") return answerFrom(followUp, call);
      return reading("change", { constraint: "Also update the README.", alters: "brief" });
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({
    vendor: vendor.url,
    env: {
      ...unpaced,
      GITHUB_TOKEN: github.token,
      GITHUB_API_URL: github.apiUrl,
      DEPLOY_KEY: deployKey,
      LOG_LEVEL: "trace",
    },
    config: {
      repositories: {
        "leave-app": {
          url: github.cloneUrl,
          github: github.repository,
          checks: [tap],
          channels: ["#general"],
        },
      },
      actions: {
        "deploy-leave-app": {
          repository: "leave-app",
          command: deploy,
          env: ["DEPLOY_KEY"],
          approvers: [PEOPLE.teammate],
        },
      },
    },
  });
  return { ...repository, github, vendor, tiller };
}

function everythingIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
}

describe.skipIf(lacksNative())("in a private GitHub repository", () => {
  test("a question, a bug, a pull request, a deploy and a follow-up", { timeout: 300_000 }, async () => {
    const { tiller, github, vendor, remote, clone, first } = await setUp();
    const { slack } = tiller;
    const called = () => vendor.requests.map(({ call }) => `${call?.label?.role} ${call?.label?.step}`);
    const branches = () => git(remote, ["branch", "--format=%(refname:short)"]).split("\n");
    const thread = kept(await tiller.command(leaveApproval.request));
    await thread.click("choose:approve");
    await thread.click("choose:approve");

    // Only the step that asked, and the one that needs it, wait for the answer.
    expect(textOf(await thread.card("choose:assume"))).toContain("Do weekends count");
    await until(() => expect(called()).toContain("code-reviewer decisions"));
    expect(called()).not.toContain("code-reviewer routing");
    expect(called()).not.toContain("coder book");
    thread.say(leaveApproval.answer!, PEOPLE.teammate);

    await thread.click("choose:approve");
    await thread.click("choose:accept");
    expect(
      vendor.requests.find(
        ({ call }) => call?.label?.role === "navigator-grow" && call.label.step === "tests",
      )?.call?.prompt,
    ).toMatch(/not ok \d+ - 4 days is approved once the director approves/);
    expect(thread.text()).toMatch(/added 2 steps[^]*Update the status[^]*Add a regression test/);
    await thread.click("choose:approve");
    await thread.click("choose:accept");
    expect(await thread.file(/^user-guide\.md$/)).toContain("Only Monday to Friday count");
    expect(await thread.file(/^test-report\.md$/)).toContain("Passed. 10 passed, 0 failed");

    expect(textOf(await thread.card("choose:approve"))).toContain("Open a pull request");
    expect(branches()).toEqual(["main"]);
    await thread.click("choose:approve");
    const deployCard = await thread.card("choose:approve");
    expect(textOf(deployCard)).toContain(deploy);
    expect(github.pulls).toMatchObject([{ draft: true, base: "main", title: "Leave approvals" }]);
    expect(github.pulls[0]!.body).toContain("Passed. 10 passed");
    const branch = github.pulls[0]!.head;

    await press(slack, deployCard, "choose:approve");
    await until(() => expect(slack.ephemerals().map(textOf).join()).toContain(PEOPLE.teammate));
    expect(thread.text()).not.toContain("Smoke test passed");
    await thread.click("choose:approve", PEOPLE.teammate);
    await thread.shows(/Smoke test passed: .*"director".*\nSigned with \[hidden\]/);
    await thread.ended();

    git(clone, ["apply", "--index"], await thread.file(/\.patch$/));
    expect(nodeTests(clone)).toEqual({ passed: 10, failed: [] });
    expect(git(clone, ["write-tree"])).toBe(git(remote, ["rev-parse", `${branch}^{tree}`]));

    const pushed = git(remote, ["rev-parse", branch]);
    thread.say("@Tiller also update the README");
    await thread.click("choose:approve");
    await thread.click("choose:acceptAndPush");
    await thread.posted("acted", 3);
    await thread.ended();
    expect(github.pulls).toMatchObject([
      { body: expect.stringMatching(/Longer leave is approved[^]*# Follow-up/) },
    ]);
    expect(branches()).toEqual(["main", branch]);
    expect(git(remote, ["rev-parse", `${branch}^`, "main"])).toBe(`${pushed}\n${first}`);
    expect(git(remote, ["diff", "--name-only", pushed, branch])).toBe("README.md");
    expect(thread.text().match(/Smoke test passed/g)).toHaveLength(1);

    await tiller.process.kill();
    const places = {
      log: tiller.process.seen.stdout + tiller.process.seen.stderr,
      promptsAndSandbox: JSON.stringify(vendor.requests),
      slack:
        JSON.stringify(slack.calls) +
        slack
          .uploads()
          .map((file) => slack.contentOf(file))
          .join(),
      stored: everythingIn(tiller.folder),
    };
    // Each place is shown to hold what it should, so that finding no secret in it means something.
    expect(places.log).toContain("connected to Slack");
    expect(places.promptsAndSandbox).toContain("PYTHONDONTWRITEBYTECODE=1");
    expect(places.slack).toContain("Smoke test passed");
    expect(places.stored.includes("Smoke test passed")).toBe(true);
    const secrets = [github.token, btoa(`x-access-token:${github.token}`), deployKey];
    const leaks = Object.entries(places).filter(([, text]) =>
      secrets.some((secret) => text.includes(secret)),
    );
    expect(leaks.map(([place]) => place)).toEqual([]);
  });
});
