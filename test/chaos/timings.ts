import { type Installation, type InstallOptions, install } from "./installation.js";
import { requestFor } from "./script.js";

const trials = 5;

/**
 * Ends the process that is making a model call, with no other fault about. The call has just begun,
 * so the process's hold on it has its whole time still to run, which is the worst case.
 */
export async function measureTimings({ store, mode, program }: InstallOptions) {
  const installation = await install({
    store,
    mode,
    program,
    config: { limits: { runningTasksPerPerson: 1000 } },
  });
  try {
    for (let place = 0; place < (installation.redis ? 3 : 1); place++) await installation.start(place);
    const [kills, stops] = [await endings(installation, "SIGKILL"), await endings(installation, "SIGTERM")];
    const timings = [
      { name: "from kill -9 until the call is made again", seconds: kills.resumed, limit: 15 },
      { name: "from SIGTERM until the call is made again", seconds: stops.resumed, limit: 15 },
      { name: "from SIGTERM to exit", seconds: stops.exited, limit: 10 },
    ];
    if (!installation.redis) return timings;
    const seconds = await stopsWithoutRedis(installation);
    return [...timings, { name: "from SIGTERM to exit, with Redis frozen", seconds, limit: 10 }];
  } finally {
    await installation.close();
  }
}

const secondsSince = (startMs: number) => (performance.now() - startMs) / 1000;

async function busyReplica(installation: Installation) {
  const held = installation.vendor.holdNext(({ role }) => role === "navigator-intake");
  await installation.slack.command({ text: requestFor({ name: "timed", steps: 1 }) });
  const { call } = await held;
  return { replica: installation.callerOf(call), task: call.task };
}

async function endings(installation: Installation, signal: "SIGKILL" | "SIGTERM") {
  const [exited, resumed]: [number[], number[]] = [[], []];
  for (let trial = 0; trial < trials; trial++) {
    const { replica, task } = await busyReplica(installation);
    const startMs = performance.now();
    const again = installation.vendor.holdNext((call) => call.task === task);
    void again.then(({ release }) => (resumed.push(secondsSince(startMs)), release()));
    await replica.kill(signal);
    exited.push(secondsSince(startMs));
    await Promise.all([again, installation.start(replica.place)]);
  }
  return { exited, resumed };
}

async function stopsWithoutRedis(installation: Installation) {
  await busyReplica(installation);
  installation.redis?.freeze();
  const startMs = performance.now();
  const running = installation.replicas.filter((replica) => replica.isRunning());
  return Promise.all(running.map((replica) => replica.kill("SIGTERM").then(() => secondsSince(startMs))));
}
