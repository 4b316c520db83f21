import { startLocalSlack } from "../dist/playground/slack/server.js";
import { startChild } from "./child.js";
import { atRate, median, percentile, range } from "./measure.js";
import { script } from "./script.js";

const perSecond = 200;

/** Threads that were there before the app was. */
function oldThreads(slack, channel, count) {
  slack.setFaults({ event: () => "lose" });
  const roots = range(count).map(() => slack.say({ channel, text: "Write our team handbook." }));
  slack.setFaults({});
  return roots;
}

/** As Slack sees them, for a reply in each thread. Tiller stores every one before it acknowledges it. */
async function ackTimes(slack, roots, samples) {
  const before = slack.deliveries.length;
  const user = slack.people.teammate;
  await atRate(perSecond, roots.length, (i) => slack.say({ thread: roots[i], user, text: "Looks good." }));
  await slack.delivered();
  await new Promise(setImmediate);
  const times = slack.deliveries.slice(before).map(({ ackDelayMs }) => ackDelayMs);
  if (times.length !== roots.length || times.includes(undefined))
    throw new Error("An event was not acknowledged in time.");
  return { median: median(times.slice(-samples)), p99: percentile(times.slice(-samples), 0.99) };
}

/**
 * Fills the store with tasks that wait for a plan's approval. What it returns times acknowledgements.
 * @param {import("./rig.js").Rig} rig
 * @param {{ waitingTasks: number, wokenShare: number, samples: number }} sizes
 */
export async function prepareWaiting(rig, { waitingTasks, wokenShare, samples }) {
  const { slack, host } = rig;
  const bareSlack = await startLocalSlack({ deadlineMs: 60_000 });
  const startingBolt = startChild("bare-bolt.js", bareSlack.env);
  rig.answerWith(script({ steps: 3 }));
  const original = await rig.request();
  await original.planned();
  const roots = oldThreads(slack, original.root.channel, waitingTasks);
  const threads = roots.map(({ ts }) => ts);

  await host.call("warmUp", original.root, samples);
  const before = await host.call("heapMb");
  await host.call("copyInto", threads, original.root, wokenShare);
  const heapMb = { before, after: await host.call("heapMb") };

  // The first tenth only warms up.
  const events = samples + samples / 10;
  const bareRoots = oldThreads(bareSlack, bareSlack.channels.general, events);
  const bolt = await startingBolt;

  return async () => {
    const bareAckMs = await ackTimes(bareSlack, bareRoots, samples);
    await bolt.stop();
    await bareSlack.close();
    const [ackMs] = await Promise.all([
      ackTimes(slack, roots.slice(-events), samples),
      host.call("commitAtRate", perSecond, events),
    ]);
    return {
      ackVsBareBolt: ackMs.p99 / bareAckMs.p99,
      idleHeapMb: heapMb.after - heapMb.before,
      heapMb,
      ackMs,
      bareAckMs,
    };
  };
}
