import { createClient, type RedisClientType } from "@keyv/redis";
import { createNodeRedisClient } from "bullmq";
import { SetupError } from "../../core/setup-error.js";
import { redisKeys } from "../../store/redis/commit.js";
import { reconnectDelayMs } from "../../store/redis/connection.js";
import { QueueLane, type QueueOptions } from "./queue-lane.js";
import { Dispatcher, settledWithin } from "./dispatcher.js";
import { dueIndex, lanes, type Scheduler } from "../work.js";

const startMs = 10_000;
const handOverMs = 1000;
const closeMs = 500;
const silenceMs = 5000;

/** Shares due work between replicas through BullMQ. `store` must be the Redis store at `redisUrl`. */
export function queueScheduler(options: QueueOptions & { redisUrl: string }): Scheduler {
  const dispatcher = new Dispatcher(options);
  const byIndex = new Map<string, QueueLane>();
  // Unlike the store's, this client holds commands while Redis is away, which BullMQ relies on.
  const client: RedisClientType = createClient({
    url: options.redisUrl,
    socket: { reconnectStrategy: reconnectDelayMs },
  });

  let heartbeat: NodeJS.Timeout | undefined;

  async function stop(): Promise<void> {
    clearInterval(heartbeat);
    const all = [...byIndex.values()];
    byIndex.clear();
    for (const lane of all) lane.takeNoMore();
    await dispatcher.stop();
    await settledWithin(
      handOverMs,
      all.map((lane) => lane.handedOver()),
    );
    await settledWithin(
      closeMs,
      all.map((lane) => lane.close()),
    );
    if (client.isOpen) client.destroy();
  }

  return {
    async start(handlers) {
      if (dispatcher.stopping) return;
      dispatcher.handlers = handlers;
      const connection = createNodeRedisClient(client);
      // An error event with no listener would end the process. The store already reports the outage.
      connection.on("error", (error: Error) =>
        options.logger.debug({ reason: error.message }, "Queue offline"),
      );
      heartbeat = redialWhenSilent(client);
      for (const lane of lanes) {
        const dueAt = (id: string): Promise<number | null> =>
          client.zScore(redisKeys.index(dueIndex(lane)), id);
        byIndex.set(dueIndex(lane), new QueueLane(lane, { dispatcher, connection, dueAt }, options));
      }
      const all = [...byIndex.values()];
      await settledWithin(
        startMs,
        all.map((lane) => lane.start()),
      );
      if (dispatcher.stopping || all.every((lane) => lane.started)) return;
      await stop();
      throw new SetupError("The work queue could not start: check that the Redis at REDIS_URL is running.");
    },
    notice(changes) {
      for (const [index, lane] of byIndex) lane.notice(changes.filter((change) => change.index === index));
    },
    stop,
  };
}

/** After a failover the old socket may stay open and silent, and BullMQ would wait on it until TCP gives up. */
function redialWhenSilent(client: RedisClientType): NodeJS.Timeout {
  let unanswered = false;
  const heard = (): void => void (unanswered = false);
  return setInterval(() => {
    if (!client.isReady) return heard();
    if (unanswered) {
      client.destroy();
      // Connecting retries until it succeeds, so it fails only when the scheduler stops.
      client.connect().catch(() => undefined);
    } else {
      unanswered = true;
      client.ping().then(heard, heard);
    }
  }, silenceMs);
}
