import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { Limits, type Policy } from "../../../src/core/policy.js";
import type { ChannelReports, Lesson } from "../../../src/memory/memory.js";
import type { LocalSlackOptions } from "../../../src/playground/slack/options.js";
import { buttonsOf, textOf } from "../../../src/playground/slack/reading.js";
import { startLocalSlack } from "../../../src/playground/slack/server.js";
import type { Message } from "../../../src/playground/slack/shapes.js";
import { taskHandlers } from "../../../src/runtime/runner.js";
import { openScheduler } from "../../../src/runtime/scheduler/scheduler.js";
import { taskLists } from "../../../src/runtime/task-keys.js";
import { Tasks } from "../../../src/runtime/tasks.js";
import { watched } from "../../../src/runtime/watched.js";
import { dueIndex } from "../../../src/runtime/work.js";
import { connectSlack } from "../../../src/slack/api.js";
import { openSlack, slackFollower } from "../../../src/sources/slack/app.js";
import { sourceContext } from "../../../src/sources/context.js";
import { openInbox } from "../../../src/sources/inbox.js";
import { scheduleFollower, scheduleSource } from "../../../src/sources/schedule/source.js";
import type { Source } from "../../../src/sources/source.js";
import { SlackSettings } from "../../../src/slack/settings.js";
import { openRedisStore } from "../../../src/store/redis/store.js";
import { type Store, StoreUnavailable } from "../../../src/store/store.js";
import { temporaryStore } from "../../support/store.js";
import { scriptedPerformer } from "./scripted-performer.js";

interface Options extends LocalSlackOptions {
  settings?: Partial<SlackSettings>;
  limits?: Partial<Limits>;
  http?: boolean;
  /** How soon the scheduler notices that the clock has jumped. */
  pollMs?: number;
  /** With it, each `start()` adds a replica. */
  redisUrl?: string;
  appToken?: string;
  reports?: Partial<ChannelReports>;
  /** Besides Slack. */
  sources?: Source[];
  /** What every delivery holds. */
  files?: { name: string; bytes: Buffer }[];
}

const logger = pino({ level: process.env.LOG_LEVEL ?? "silent" });
const usual = { microUsd: 100_000, unpricedTokens: 0 };

/** Tiller with its real core, store and scheduler, and scripted models, on the strict local Slack. */
export async function runningApp(options: Options = {}) {
  const slack = await startLocalSlack(options);
  const world = { storeDown: false, lessons: [] as Lesson[] };
  const { redisUrl } = options;
  const store = redisUrl ? await openRedisStore(redisUrl, { logger }) : await temporaryStore();
  const policy: Policy = {
    limits: Limits.parse(options.limits ?? {}),
    workers: { writer: { writes: "document" } },
    connections: {},
    repositories: {},
    actions: {},
    nativeMissing: null,
    parsable: [],
    web: { channels: [], searches: false },
    typical: { step: usual, stage: usual, millionInputTokens: usual },
  };
  const reports: ChannelReports = {
    stats: async (channel) => [{ label: "Channel", value: channel }],
    lessons: async () => world.lessons,
    deleteLesson: async (_channel, id) => {
      const before = world.lessons.length;
      world.lessons = world.lessons.filter((lesson) => lesson.id !== id);
      return world.lessons.length < before;
    },
    failures: async () => [],
    ...options.reports,
  };
  const tasks = new Tasks({ store, policy, followers: [] });
  const stops: (() => Promise<void>)[] = [];
  const stop = () => Promise.all(stops.splice(0).map((each) => each()));

  async function start() {
    const concurrency = { inbox: 8, slack: 8, model: 64, workspace: 8, upkeep: 2 };
    const scheduler = openScheduler({ store, concurrency, logger, retryMs: 20, pollMs: options.pollMs });
    const shared = watched(
      breakable(store, () => world.storeDown),
      scheduler,
    );
    const live = new Tasks({
      store: shared,
      policy,
      followers: [slackFollower, scheduleFollower],
    });
    const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN, SLACK_API_URL: apiUrl } = slack.env;
    const context = sourceContext({
      api: await connectSlack({
        botToken,
        apiUrl,
        store: shared,
        logger,
        rateScale: 1 / (options.timeScale ?? 1),
      }),
      tasks: live,
      settings: SlackSettings.parse(options.settings ?? {}),
      reports,
      logger,
    });
    const app = openSlack(context, {
      connection: options.http
        ? { signingSecret: slack.signingSecret }
        : { appToken: options.appToken ?? SLACK_APP_TOKEN },
      files: async () => options.files ?? [{ name: "so-far.md", bytes: Buffer.from("# So far\n") }],
    });
    const inbox = openInbox(context, [app, scheduleSource(context), ...(options.sources ?? [])]);
    const server = createServer(app.requestListener);
    // Otherwise an idle connection can be closed just as a click is sent on it.
    server.keepAliveTimeout = 0;
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`;
    if (options.http) slack.deliverTo(url);
    stops.push(async () => {
      await inbox.stop();
      await scheduler.stop();
      server.closeAllConnections();
      server.close();
    });
    const perform = scriptedPerformer(app.readEffect);
    await scheduler.start({ ...inbox.handlers, ...taskHandlers({ tasks: live, perform, logger }) });
    await inbox.start();
    return { app, url, live };
  }

  onTestFinished(async () => {
    await stop();
    if (redisUrl) await store.close();
    await slack.close();
  });

  async function allTasks() {
    const ids = await store.range(taskLists.all, { limit: 1000 });
    return Promise.all(ids.map(async ({ member }) => (await tasks.get(member))!.task));
  }

  /** Everything that was sent has been handled, and Slack shows the outcome. */
  async function settled() {
    await slack.delivered();
    const pending = async () => {
      const lanes = ["inbox", "model", "workspace", "slack"] as const;
      // Asked together, so that work cannot slip from one lane to another in between.
      const due = await Promise.all(
        lanes.map((lane) => store.range(dueIndex(lane), { limit: 5, max: Date.now() + 10_000 })),
      );
      return due.flat().map(({ member }) => member);
    };
    await expect.poll(pending).toEqual([]);
  }

  const posted = () => slack.team.messages.all().filter(({ user }) => user === slack.botUserId);

  /** Waits for the newest card with this button. */
  async function cardWith(label: string): Promise<Message> {
    const find = () => posted().findLast((message) => buttonsOf(message).includes(label));
    await expect.poll(find).toBeDefined();
    return find()!;
  }

  return {
    ...(await start()),
    slack,
    store,
    world,
    start,
    stop,
    allTasks,
    task: async () => (await allTasks())[0]!,
    settled,
    posted,
    cardWith,
    toldTo: (user?: string) => slack.ephemerals(user).map(textOf).join("\n"),
  };
}

function breakable(store: Store, down: () => boolean): Store {
  const unless = <T>(work: () => Promise<T>) =>
    down() ? Promise.reject(new StoreUnavailable("down")) : work();
  return {
    blobs: store.blobs,
    get: (key) => unless(() => store.get(key)),
    commit: (commit) => unless(() => store.commit(commit)),
    range: (index, range) => unless(() => store.range(index, range)),
    claim: (index, claim) => unless(() => store.claim(index, claim)),
    events: (key, skip) => unless(() => store.events(key, skip)),
    close: () => store.close(),
  };
}
