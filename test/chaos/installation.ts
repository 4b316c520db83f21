import { execFileSync } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { finished } from "node:stream";
import { stringify } from "yaml";
import type { CallLabel } from "../../src/models/model.js";
import type { LocalSlackOptions } from "../../src/playground/slack/options.js";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import { PEOPLE } from "../../src/playground/slack/team.js";
import type { RecordedRequest, VendorAnswer } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { startRedis } from "../support/redis.js";
import { type Replica, spawnReplica } from "./replica.js";
import { scriptedAnswer } from "./script.js";

export type StoreKind = "redis" | "embedded";
export type Installation = Awaited<ReturnType<typeof install>>;

/** A request as the vendor saw it. */
export interface ModelCall extends CallLabel {
  /** The key of the replica that made it. */
  caller: string;
  atMs: number;
  request: RecordedRequest;
  /** When the caller had its answer or hung up. */
  overAtMs: number | null;
}

export interface InstallOptions {
  store: StoreKind;
  /** Laid over tiller.yml. */
  config?: object;
  slack?: LocalSlackOptions;
  program?: string;
}

const model = "anthropic:claude-sonnet-5-5";
/** Dollars for a million tokens. One rate for the whole prompt keeps the vendor's bill a plain sum. */
export const price = { input: 2, cacheRead: 2, cacheWrite: 2, output: 10 };
/** How much faster than Slack's the stand-in's rate limits and retries run. */
const slackSpeed = 20;

/** Everything that Tiller runs against: Slack, a vendor, a repository, a deploy target and a store. */
export async function install({ store, config, program = "dist/cli/main.js", ...options }: InstallOptions) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-chaos-"));
  let turn = 0;
  const slack = await startLocalSlack({
    rateLimits: true,
    timeScale: 1 / slackSpeed,
    // Sockets take turns, so two clicks at once go to different replicas.
    random: (): number => ((turn++ % slack.sockets.count) + 0.5) / slack.sockets.count,
    ...options.slack,
  });
  const vendor = await startVendor();
  const target = await startDeployTarget();
  const redis = store === "redis" ? await startRedis() : null;
  writeFileSync(join(folder, "tiller.yml"), stringify({ ...settings(folder, target.host), ...config }));
  const replicas: Replica[] = [];

  return {
    folder,
    slack,
    vendor,
    target,
    redis,
    /** Every process that was ever started. */
    replicas,
    /** Each place has a data folder of its own, as on a machine of its own. */
    spawn(place = 0) {
      const replica = spawnReplica(resolve(program), folder, {
        ...slack.env,
        ...(redis && { REDIS_URL: redis.url }),
        ANTHROPIC_BASE_URL: vendor.url,
        TILLER_MODEL: model,
        TILLER_DATA_DIR: `data-${place}`,
        TILLER_SLACK_RATE_SCALE: String(slackSpeed),
      });
      replicas.push(replica);
      return replica;
    },
    async close() {
      await Promise.all(replicas.map((replica) => replica.kill()));
      await Promise.all([slack.close(), vendor.close(), target.close(), redis?.stop()]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function settings(folder: string, target: string) {
  const approvers = [PEOPLE.requester, PEOPLE.teammate];
  const command = `curl -fsS "http://${target}/$(cat result.md)"`;
  return {
    models: { prices: { [model]: price } },
    approvers: { "#general": approvers },
    repositories: { app: { path: makeRepository(join(folder, "app")), channels: ["*"] } },
    actions: { deploy: { command, repository: "app", approvers, hosts: [target] } },
  };
}

function makeRepository(path: string) {
  mkdirSync(path);
  writeFileSync(join(path, "README.md"), "# App\n");
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull };
  const author = ["-c", "user.name=Teammate", "-c", "user.email=teammate@example.invalid"];
  for (const args of [
    ["init", "--initial-branch=main"],
    ["add", "."],
    ["commit", "--message=Begin"],
  ])
    execFileSync("git", [...author, ...args], { cwd: path, env });
  return path;
}

/** The vendor's records do not say when a caller hung up, and Node's own channel does. */
const responses = new WeakMap<object, ServerResponse>();
subscribe("http.server.request.start", (message) => {
  const { response } = message as { response: ServerResponse };
  responses.set(response.req.headers, response);
});

async function startVendor() {
  const calls: ModelCall[] = [];
  const hooks = {
    /** May delay, replace or hold back the scripted answer. */
    onCall: (_call: ModelCall, answer: VendorAnswer): VendorAnswer | Promise<VendorAnswer> => answer,
  };
  const server = await startVendorServer({
    answer(asked) {
      const request = server.requests.findLast(({ call }) => call === asked)!;
      const call: ModelCall = {
        ...asked.label!,
        caller: String(request.headers["x-api-key"]),
        atMs: Date.now(),
        request,
        overAtMs: null,
      };
      calls.push(call);
      finished(responses.get(request.headers)!, () => (call.overAtMs = Date.now()));
      return hooks.onCall(call, scriptedAnswer(asked));
    },
  });
  return Object.assign(hooks, { calls, url: server.url, close: () => server.close() });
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
