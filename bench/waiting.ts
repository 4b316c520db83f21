import type { Installation } from "./installation.js";
import { range } from "./measure.js";
import { script } from "./script.js";
import type { Measured, Sizes } from "./targets.js";

/** What the heap grows by when the store is filled with tasks that wait for a plan's approval. */
export async function idleHeap({ slack, host, request }: Installation, sizes: Sizes): Promise<Measured> {
  const original = await request(script({ steps: 3 }));
  await original.planned();
  const root = { channel: original.root.channel, ts: original.root.ts };
  // Tiller is not told of these messages, as if they were there before it was installed.
  slack.setFaults({ event: () => "lose" });
  const threads = range(sizes.waitingTasks).map(
    () => slack.say({ channel: root.channel, text: "Write our team handbook." }).ts,
  );
  slack.setFaults({});

  await host.call("warmUp", root, sizes.warmUpCommits);
  const before = await host.call("heapMb");
  await host.call("copyInto", threads, root, sizes.wokenShare);
  const after = await host.call("heapMb");
  return { figure: after - before, madeFrom: `${after.toFixed(2)} MB less ${before.toFixed(2)} MB` };
}
