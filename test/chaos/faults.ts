import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "../core/simulation/dice.js";
import type { Installation } from "./installation.js";
import type { Replica } from "./replica.js";

/** Longer than a replica's hold on its work, so that it wakes to find the work taken. */
const replicaFreezeMs = 14_000;

/** Makes the stand-ins misbehave, and counts each time that they do. */
export class Faults {
  readonly tally = new Map<string, number>();
  readonly #installation: Installation;
  readonly #dice: Dice;

  constructor(installation: Installation, dice: Dice) {
    this.#installation = installation;
    this.#dice = dice;
    const { slack, vendor, target, desk } = installation;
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
    desk.onComment = () =>
      this.#roll("outside calls", 0.15, ["never answered"])
        ? new Promise(() => {})
        : sleep(dice.between(500, 3000));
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
    await (how === "killed" ? redis.kill() : redis.freeze());
    await sleep(forMs);
    await (how === "killed" ? redis.restart() : redis.thaw());
  }

  freeze(replica: Replica) {
    this.#count("replicas frozen");
    replica.freeze();
    setTimeout(replica.thaw, replicaFreezeMs).unref();
  }

  #roll<const T extends string>(where: string, probability: number, kinds: T[]) {
    if (!this.#dice.chance(probability)) return undefined;
    const kind = this.#dice.pick(kinds);
    this.#count(`${where} ${kind}`);
    return kind;
  }

  #count(name: string) {
    this.tally.set(name, (this.tally.get(name) ?? 0) + 1);
  }
}
