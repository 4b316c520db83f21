import { exportTask } from "../../src/reports/export/export.js";
import { answer, fault, finding, report, review, testRun } from "../core/samples.js";
import { accept, approve, openWorld, reject } from "../memory/world.js";

export const markup = '</pre><img src="x.png"><b id="injected">{{ style }}';

export async function eventfulPage() {
  const { start, store } = await openWorld();
  let [reviews, versions] = [0, 0];
  const task = await start({
    title: `Leave ${markup}`,
    text: () => `Version ${++versions} ${markup}`,
    result(effect, { mayReuse, ...rest }) {
      const { kind } = effect.job;
      if (kind === "screen" && mayReuse) return fault("lasting", `Bad key ${markup}`);
      if (kind === "check") return answer("check", report([testRun([], { output: markup })]));
      if (kind !== "review" || ++reviews > 1) return undefined;
      return review({ mayReuse, ...rest }, effect, {
        score: 55,
        issues: [finding("high", `No approver ${markup}`)],
      });
    },
  });
  await task.choose(reject(`Too long ${markup}`), approve, { name: "retry" }, accept);
  return (await exportTask(store, task.id))!;
}
