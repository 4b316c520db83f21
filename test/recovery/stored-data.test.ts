import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { exportTask } from "../../src/reports/export/export.js";
import { taskLists } from "../../src/runtime/task-keys.js";
import { openStore } from "../../src/store/open.js";
import { count, tasksIn } from "../chaos/counts.js";
import { recordsOf } from "../chaos/records.js";
import { jobIn, reply } from "../chaos/script.js";
import { lacksRedis } from "../support/redis.js";
import { threadOf } from "../support/tiller.js";
import { lacksNative } from "../workspace/task.js";
import { installed } from "./installed.js";
import { format1Archive } from "../store/format-1.js";

const noSandbox = await lacksNative();

for (const store of ["embedded", "redis"] as const) {
  describe.skipIf(noSandbox || (store === "redis" && lacksRedis()))(`data on the ${store} store`, () => {
    test("of format 1 opens whole, and its tasks end", { timeout: 300_000 }, async () => {
      const t = await installed({ store, archive: format1Archive(store) });
      const threads = new Map(
        t.slack.messages().map((root) => [jobIn(threadOf(t.slack, root).text())?.name, root]),
      );
      const thread = (name: string) => threadOf(t.slack, threads.get(name)!);
      const ended = () => [thread("accepted").text(), thread("cancelled").text()];
      const endedBefore = ended();
      const replica = await t.start();

      // An export reads each of a task's events and calls, with the blobs that they refer to.
      const dataDir = join(t.folder, "data-0");
      const data = await openStore({
        redisUrl: t.redis?.url,
        dataDir,
        readOnly: true,
        logger: pino({ level: "silent" }),
      });
      onTestFinished(() => data.close());
      const listed = await data.range(taskLists.all, { limit: 100 });
      const pages = await Promise.all(listed.map(({ member }) => exportTask(data, member)));
      expect(pages.map((page) => jobIn(page ?? "")?.name)).toEqual([...threads.keys()]);

      // Each hold has waited for long enough to pause its task.
      for (const name of ["at-question", "at-plan", "at-result", "at-action"])
        await thread(name).card("task:resumed");
      await thread("at-question").click("task:resumed");
      thread("at-question").say(reply);
      for (const name of ["at-question", "at-plan", "at-action"]) await thread(name).click("choose:approve");
      for (const name of ["at-question", "at-plan", "at-result", "mid-step"])
        await thread(name).click("choose:accept");

      await expect
        .poll(() => count(recordsOf(t)))
        .toMatchObject({ "tasks not ended": [], "duplicate cards or uploads": [] });
      const ids = new Map(tasksIn(recordsOf(t)).map(({ id, status }) => [jobIn(status.text)?.name, id]));
      const calls = t.vendor.calls.filter(({ task }) => task === ids.get("mid-step"));
      expect(calls.map(({ role }) => role)).toEqual(["reviewer", "sceptic", "acceptor"]);
      expect(t.target.runs).toEqual([ids.get("at-action")]);
      expect(ended()).toEqual(endedBefore);
      expect(replica.log.filter((line) => /"level":[56]0/.test(line))).toEqual([]);
    });
  });
}
