import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { registerMetrics } from "../reports/prometheus.js";
import { readStats } from "../memory/stats.js";
import { dueIndex, lanes } from "../runtime/work.js";
import type { Store } from "../store/store.js";
import type { Server } from "./serve.js";

/** A store lists but does not count, so a scrape stops counting here. */
const countUpTo = 10_000;

export function openMetrics(server: Server): Registry {
  const { store } = server.tasks;
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  registerMetrics(registry, () => readStats(store, null));
  registry.registerMetric(
    new Gauge({
      name: "tiller_ready",
      help: "1 while /readyz answers 200.",
      registers: [],
      async collect() {
        this.set((await server.whyNotReady()) === null ? 1 : 0);
      },
    }),
  );
  registry.registerMetric(dueWork(store));
  return registry;
}

function dueWork(store: Store): Gauge {
  return new Gauge({
    name: "tiller_due_work",
    help: "Work that is running or waiting for a place, by lane.",
    labelNames: ["lane"],
    registers: [],
    async collect() {
      const range = { max: Date.now(), limit: countUpTo };
      // While the store is down the series is absent, which is not the same as nothing due.
      const lists = await Promise.all(lanes.map((lane) => store.range(dueIndex(lane), range))).catch(
        () => [],
      );
      this.reset();
      lists.forEach((entries, at) => this.labels(String(lanes[at])).set(entries.length));
    },
  });
}
