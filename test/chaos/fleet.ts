import { setTimeout as sleep } from "node:timers/promises";
import type { Dice } from "../core/simulation/dice.js";
import type { Installation } from "./installation.js";
import type { Replica } from "./replica.js";

const maxFailedStarts = 60;

/** Keeps one process running in each place, as a supervisor would. */
export class Fleet {
  kills = 0;
  /** The logs of processes that ended by themselves after they had connected, or that never could start. */
  readonly crashes: string[] = [];
  readonly #connected = new Set<Replica>();
  #supervised = 0;

  constructor(
    installation: Installation,
    private readonly places: number,
    stopped: AbortSignal,
  ) {
    for (let place = 0; place < places; place++) void this.#supervise(installation, place, stopped);
  }

  /** Waits until at most one place is empty, so that kills never outrun restarts. */
  async pick(dice: Dice) {
    while (this.#connected.size < Math.max(1, this.places - 1)) {
      if (this.#supervised < this.places) throw new Error(`Tiller does not start:\n${this.crashes.at(-1)}`);
      await sleep(50);
    }
    return dice.pick([...this.#connected]);
  }

  async kill(victim: Replica) {
    this.kills++;
    this.#connected.delete(victim);
    await victim.kill();
  }

  async #supervise(installation: Installation, place: number, stopped: AbortSignal) {
    this.#supervised++;
    for (let failedStarts = 0; !stopped.aborted && failedStarts < maxFailedStarts; ) {
      const replica = installation.spawn(place);
      const connected = await replica.connected;
      if (connected) this.#connected.add(replica);
      await replica.exited;
      const unasked = this.#connected.delete(replica) && !stopped.aborted;
      // Start-up gives up while Slack or Redis is failing, and that is no crash.
      failedStarts = connected ? 0 : failedStarts + 1;
      if (unasked || failedStarts === maxFailedStarts) this.crashes.push(await replica.lastWords());
      if (!connected) await sleep(500);
    }
    this.#supervised--;
  }
}
