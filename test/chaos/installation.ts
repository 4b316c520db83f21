import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import type { LocalSlackOptions } from "../../src/playground/slack/options.js";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import { PEOPLE } from "../../src/playground/slack/team.js";
import { startHelpDesk } from "../support/help-desk.js";
import { startRedis } from "../support/redis.js";
import { startBalancer } from "./balancer.js";
import { type Replica, spawnReplica } from "./replica.js";
import { type ModelCall, startVendor } from "./vendor.js";

export type StoreKind = "redis" | "embedded";
export type Installation = Awaited<ReturnType<typeof install>>;

export interface InstallOptions {
  store: StoreKind;
  /** How Slack reaches Tiller. Socket Mode by default. */
  mode?: "socket" | "http";
  /** With a help desk as a connection. */
  connected?: boolean;
  /** Laid over tiller.yml. */
  config?: object;
  slack?: LocalSlackOptions;
  /** Laid over each process's environment. */
  env?: Record<string, string>;
  program?: string;
  /** A tar file of an earlier installation's Slack and store, to begin with. */
  archive?: string;
}

const model = "anthropic:claude-sonnet-5-5";
/** Dollars for a million tokens. One rate for the whole prompt keeps the vendor's bill a plain sum. */
export const price = { input: 2, cacheRead: 2, cacheWrite: 2, output: 10 };
/** How much faster than Slack's the stand-in's rate limits and retries run. */
const slackSpeed = 20;
const callTimeoutSeconds = 8;

/** Everything that Tiller runs against: Slack, a vendor, a repository, a deploy target, a help desk and a store. */
export async function install({ store, config, program = "dist/cli/main.js", ...options }: InstallOptions) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-chaos-"));
  if (options.archive) execFileSync("tar", ["-xzf", options.archive, "-C", folder]);
  mkdirSync(join(folder, "redis"), { recursive: true });
  const replicas: (Replica & { place: number })[] = [];
  const ports = () => replicas.flatMap((replica) => (replica.isRunning() && replica.port()) || []);
  const balancer = options.mode === "http" ? await startBalancer(ports) : null;
  let turn = 0;
  const slack = await startLocalSlack({
    dataDir: join(folder, "slack"),
    rateLimits: true,
    timeScale: 1 / slackSpeed,
    // Sockets take turns, so two clicks at once go to different replicas.
    random: (): number => ((turn++ % slack.sockets.count) + 0.5) / slack.sockets.count,
    requestUrl: balancer ? `${balancer.url}/slack/events` : undefined,
    ...options.slack,
  });
  const vendor = await startVendor();
  const target = await startDeployTarget();
  const redis = store === "redis" ? await startRedis(["--dir", join(folder, "redis")]) : null;
  const desk = await startHelpDesk();
  const connections = options.connected
    ? { desk: { ...desk.settings, timeoutSeconds: callTimeoutSeconds } }
    : {};
  writeFileSync(
    join(folder, "tiller.yml"),
    stringify({ ...settings(folder, target.host), connections, ...config }),
  );
  const { SLACK_APP_TOKEN, ...tokens } = slack.env;

  /** Each place has a data folder of its own, as on a machine of its own. */
  function spawn(place: number) {
    const replica = spawnReplica(resolve(program), folder, {
      ...tokens,
      ...(balancer ? { SLACK_SIGNING_SECRET: slack.signingSecret } : { SLACK_APP_TOKEN }),
      ...desk.env,
      ...(redis && { REDIS_URL: redis.url }),
      ANTHROPIC_BASE_URL: vendor.url,
      TILLER_MODEL: model,
      TILLER_DATA_DIR: `data-${place}`,
      TILLER_SLACK_RATE_SCALE: String(slackSpeed),
      PORT: "0",
      TILLER_HOST: "127.0.0.1",
      DEPLOY_HOST: target.host,
      ...options.env,
    });
    replicas.push({ ...replica, place });
    return replica;
  }

  return {
    folder,
    slack,
    vendor,
    target,
    desk,
    redis,
    /** Every process that was ever started. */
    replicas,
    spawn,
    /** Resolves once it takes work. */
    async start(place = 0) {
      const replica = spawn(place);
      if (!(await replica.connected)) throw new Error(`Tiller did not start:\n${replica.log.join("\n")}`);
      return replica;
    },
    callerOf: ({ caller }: ModelCall) => replicas.find(({ key }) => key === caller)!,
    async close() {
      await Promise.all(replicas.map((replica) => replica.kill()));
      await Promise.all([
        slack.close(),
        vendor.close(),
        target.close(),
        desk.close(),
        balancer?.close(),
        redis?.stop(),
      ]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function settings(folder: string, target: string) {
  const approvers = [PEOPLE.requester, PEOPLE.teammate];
  // It needs a file of the base commit and one that the task wrote.
  const command = 'test -f README.md && curl -fsS "http://$DEPLOY_HOST/$(cat result.md)"';
  return {
    models: { prices: { [model]: price } },
    approvers: { "#general": approvers },
    repositories: { app: { path: makeRepository(join(folder, "app")), channels: ["*"] } },
    actions: { deploy: { command, repository: "app", approvers, hosts: [target], env: ["DEPLOY_HOST"] } },
  };
}

function makeRepository(path: string) {
  mkdirSync(path);
  writeFileSync(join(path, "README.md"), "# App\n");
  commitAll(path);
  return path;
}

/** The date is fixed, so the same files make the same commit, which stored tasks refer to. */
export function commitAll(path: string) {
  const date = "2020-01-01T00:00:00Z";
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_DATE: date,
  };
  const author = ["-c", "user.name=Teammate", "-c", "user.email=teammate@example.invalid"];
  for (const args of [
    ["init", "--quiet", "--initial-branch=main"],
    ["add", "."],
    ["commit", "--message=Change"],
  ])
    execFileSync("git", [...author, ...args], { cwd: path, env, stdio: "pipe" });
}

/** Counts each run of the deploy action, by task, as soon as it arrives. */
async function startDeployTarget() {
  const runs: string[] = [];
  const hooks = { onRun: (response: ServerResponse): void => void response.end("Deployed.") };
  const server = createServer((request, response) => {
    runs.push(request.url!.slice(1));
    hooks.onRun(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(hooks, { runs, host, close: async () => server.close().closeAllConnections() });
}
