import { expect, test } from "vitest";
import { kindOf } from "../support/cards.js";
import { example, nodeAndGitOnly, startTiller } from "../support/tiller.js";

const anHourBack = "const{now}=Date;Date.now=()=>now()-3600000";

test("after the clock is set back an hour, old tasks go on and new ones start", async () => {
  const tiller = await startTiller({ env: { PATH: nodeAndGitOnly() } });
  const { request } = example("leave-policy");
  // Enough posts for the channel's rate limit to have been stored.
  const threads = [];
  for (let i = 0; i < 5; i++) threads.push(await tiller.command(request));
  for (const thread of threads) await thread.card("choose:assume");

  Object.assign(tiller.env, {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(anHourBack)}`,
  });
  await tiller.crash();
  await threads[0]!.click("choose:assume");
  expect(kindOf(await threads[0]!.card("choose:approve"))).toBe("plan");
  await (await tiller.command(request)).card("choose:assume");
});
