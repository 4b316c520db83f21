import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "../core/simulation/dice.js";
import type { Installation } from "./installation.js";
import type { Replica } from "./replica.js";

/** Keeps one process running in each place, as a supervisor would. */
export class Fleet {
  readonly kills: { key: string; atMs: number }[] = [];
  /** The logs of processes that ended by themselves after they had connected. */
  readonly crashes: string[] = [];
  readonly #running: Replica[] = [];

  constructor(installation: Installation, places: number, stopped: AbortSignal) {
    for (let place = 0; place < places; place++) void this.#supervise(installation, place, stopped);
  }

  /** Kills the first process that is connected, starting at a place that the dice choose. */
  async kill(dice: Dice) {
    const from = dice.between(0, this.#running.length - 1);
    const order = [...this.#running.slice(from), ...this.#running.slice(0, from)];
    const victim = await Promise.race(order.map(async (one) => (await one.connected) && one));
    if (!victim) return;
    // Some die while they are still picking up the work of the one before.
    await sleep(dice.between(200, 2500));
    this.kills.push({ key: victim.key, atMs: Date.now() });
    await victim.kill();
    await sleep(0);
  }

  async #supervise(installation: Installation, place: number, stopped: AbortSignal) {
    while (!stopped.aborted) {
      const replica = installation.spawn(place);
      this.#running[place] = replica;
      if ((await replica.exited) === null) continue;
      // Start-up gives up while Slack or Redis is failing, and that is no crash.
      if (await replica.connected) this.crashes.push(replica.log.slice(-20).join("\n"));
      else await sleep(500);
    }
  }
}

/** Makes the stand-ins misbehave, and counts each time that they do. */
export class Faults {
  readonly tally = new Map<string, number>();
  readonly redisOutages: { fromMs: number; toMs: number }[] = [];
  readonly #installation: Installation;
  readonly #dice: Dice;
  #healed = false;

  constructor(installation: Installation, dice: Dice) {
    this.#installation = installation;
    this.#dice = dice;
    const { slack, vendor, target } = installation;
    slack.setFaults({
      call: () => this.#roll("Slack", 0.06, ["429", "500", "500", "lostReply", "lostReply"]),
      event: () => this.#roll("Slack event", 0.15, ["repeat"]),
    });
    vendor.onCall = (_call, answer) => {
      const delayMs = dice.between(20, 900);
      const fault = this.#roll("model", 0.08, ["429", "500", "dropped", "overloaded"]);
      if (fault === "429") return { fault: "http", status: 429, retryAfterSeconds: 1, delayMs };
      if (fault === "500") return { fault: "http", status: 500, delayMs };
      return fault ? { fault, text: "Cut short", delayMs } : { ...answer, delayMs };
    };
    // Slow enough for kills to land between the deploy and its report.
    target.onRun = (response) => void setTimeout(() => response.end("Deployed."), dice.between(500, 3000));
  }

  upsetSockets() {
    const how = this.#dice.pick(["drop", "drop", "refresh", "silence"]);
    this.#count(`sockets ${how}`);
    this.#installation.slack.sockets[how]();
  }

  async upsetRedis(how: "killed" | "frozen", forMs: number) {
    const { redis } = this.#installation;
    if (!redis) return;
    this.#count(`Redis ${how}`);
    const fromMs = Date.now();
    await (how === "killed" ? redis.kill() : redis.freeze());
    await sleep(forMs);
    await (how === "killed" ? redis.restart() : redis.thaw());
    this.redisOutages.push({ fromMs, toMs: Date.now() });
  }

  heal() {
    this.#healed = true;
  }

  #roll<const T extends string>(where: string, probability: number, kinds: T[]) {
    if (this.#healed || !this.#dice.chance(probability)) return undefined;
    const kind = this.#dice.pick(kinds);
    this.#count(`${where} ${kind}`);
    return kind;
  }

  #count(name: string) {
    this.tally.set(name, (this.tally.get(name) ?? 0) + 1);
  }
}
