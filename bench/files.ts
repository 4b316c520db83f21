// What large attachments cost a Tiller on Redis. Each case has a new process and a new Redis.
import { execFileSync } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { zipSync } from "fflate";
import { writeXlsx } from "hucre";
import { sure } from "#tiller/core/kernel/decision.js";
import { buttonsOf, textOf } from "#tiller/playground/slack/reading.js";
import { withFolder } from "./folder.js";
import { type Installation, withInstallation } from "./installation.js";
import { range, until } from "./measure.js";
import { json, type Script } from "./models.js";
import { withRedis } from "./redis.js";
import { script } from "./script.js";
import { threadAt } from "./thread.js";

type Upload = { name: string; content: Uint8Array };

const megabyte = 2 ** 20;
const header = "date,region,customer,product,units,price,amount,cost,channel,note".split(",");

function row(i: number): (string | number)[] {
  const hash = Math.imul(i + 1, 2654435761) >>> 0;
  const [units, price] = [hash % 90, (hash % 99_991) / 100];
  const date = `2026-0${1 + (hash % 9)}-${10 + (i % 19)}`;
  const words = [["North", "South", "East"][hash % 3] ?? "", `Customer ${hash % 7919}`, `P-${hash % 503}`];
  return [date, ...words, units, price, Math.round(units * price), hash % 977, "web", `Order ${i}`];
}

function csv(name: string, rows: number, from = 0): Upload {
  const lines = [header.join(), ...range(rows).map((i) => row(from + i).join())];
  return { name, content: Buffer.from(`${lines.join("\n")}\n`) };
}

/** Files of 19 MB that all differ, so that none is spared by being stored under another's hash. */
function largeCsvs(count: number): Upload[] {
  return range(count).map((i) => {
    const bytes = Buffer.from(csv("", 290_000, i * 290_000).content);
    return { name: `sales-${i}.csv`, content: bytes.subarray(0, bytes.lastIndexOf("\n", 19 * megabyte) + 1) };
  });
}

async function workbook(rows: number): Promise<Upload[]> {
  const sheets = [{ name: "Sales", rows: [header, ...range(rows).map(row)] }];
  return [{ name: "sales.xlsx", content: await writeXlsx({ sheets }) }];
}

let downloads = 0;
subscribe("http.server.request.start", (message) => {
  if ((message as { request: IncomingMessage }).request.url?.startsWith("/files-pri/")) downloads++;
});

/** The step is given every attachment, searches them and runs a command among them. It also writes 2 MB of YAML, if asked. */
function scriptFor(files: Upload[], withYaml: boolean): Script {
  const answer = script({ steps: 1 });
  let turns = 0;
  return (label) => {
    if (label.role === "reply-reader") return json({ changes: [], decidesInWords: false, reply: "" });
    if (label.role === "screener") return json({ faults: [] });
    if (label.role === "navigator-plan") {
      const plan = JSON.parse(answer(label).text ?? "");
      const [step] = plan.steps;
      step.inputs = files.flatMap(({ name }) => (name.endsWith(".csv") ? `_thread/${name}` : []));
      if (withYaml) step.outputs.push("rows.yaml");
      if (withYaml) step.checks.push({ kind: "format", path: "rows.yaml", format: "yaml" });
      return json(plan);
    }
    if (label.role !== "writer" || turns++ > 0) return answer(label);
    const yaml = `node -e 'require("fs").writeFileSync("rows.yaml", "- { a: 1, b: two }\\n".repeat(110000))'`;
    return {
      toolCalls: [
        { name: "search", input: { pattern: "no such words", path: "" } },
        { name: "run", input: { command: withYaml ? yaml : "ls _thread" } },
      ],
    };
  };
}

/** Pauses and resumes another task until told to stop, and gives how long each click took to be acknowledged. */
async function keepClicking(installation: Installation): Promise<() => Promise<number[]>> {
  const { slack } = installation;
  const other = await installation.request(script({ steps: 1 }));
  await other.planned();
  const delaysMs: number[] = [];
  const stop = new AbortController();
  const clicking = (async () => {
    while (!stop.signal.aborted) {
      const card = sure(slack.thread(other.root)[0], "the status card");
      const { ackDelayMs } = await slack.click(card, buttonsOf(card).includes("Pause") ? "Pause" : "Resume");
      delaysMs.push(ackDelayMs ?? Infinity);
      await sleep(500);
    }
  })();
  return async () => {
    stop.abort();
    await clicking;
    return delaysMs;
  };
}

const redisInfo = (url: string, field: string): number =>
  Number(
    new RegExp(`^${field}:(\\d+)`, "m").exec(execFileSync("redis-cli", ["-u", url, "info"]).toString())?.[1],
  );

async function measure(
  installation: Installation,
  url: string,
  files: Upload[],
  options: Options,
): Promise<object> {
  const { slack, host, vendor } = installation;
  // Taking an upload blocks the stand-in for Slack, which must not count against a click.
  const root = slack.say({ channel: slack.addChannel("files"), text: "The figures.", files });
  const stopClicking = await keepClicking(installation);
  installation.prepare(scriptFor(files, options.withYaml ?? false));
  const thread = threadAt(slack, root);
  const text = (): string => slack.thread(root).map(textOf).join("\n\n");
  const statusCard = (): typeof root | undefined =>
    slack.thread(root).find((card) => buttonsOf(card).includes("Pause"));
  const sentMb = (): number => redisInfo(url, "total_net_input_bytes") / megabyte;
  const idle = await host.call("usage");
  downloads = 0;
  const [startMs, startMb] = [performance.now(), sentMb()];
  slack.say({ thread: root, text: "@Tiller Write our team handbook." });

  let figures: Record<string, number>;
  if (options.cancels) {
    await until(() => downloads >= 3, text);
    await slack.click(await until(statusCard, text), "Cancel");
    await stopClicking();
    await sleep(2000);
    const [before, downloadsBefore] = [await host.call("usage"), downloads];
    await sleep(10_000);
    const cpuMsAfterCancel = (await host.call("usage")).cpuMs - before.cpuMs;
    figures = { cpuMsAfterCancel, downloadsAfterCancel: downloads - downloadsBefore };
  } else {
    // Each file has the whole deadline for a stall.
    for (const i of range(files.length)) await until(() => downloads > i, text);
    await until(() => vendor.requests.length > 0, text);
    const secondsToRead = (performance.now() - startMs) / 1000;
    await thread.planned();
    const [firstSentMb, calls] = [sentMb(), vendor.requests.length];
    slack.say({ thread: root, text: "Thank you." });
    await until(() => vendor.requests.length > calls, text);
    const sentAgainMb = sentMb() - firstSentMb;
    await thread.complete();
    const refused = Number(/could not read (\d+)/.exec(text())?.[1] ?? 0);
    figures = { secondsToRead, refused, sentMb: firstSentMb - startMb, sentAgainMb };
  }
  const delaysMs = await stopClicking();
  const { peakMb, longestStallMs } = await host.call("usage");
  return {
    ...figures,
    downloads,
    idleMb: idle.peakMb,
    peakMb,
    ...(!options.cancels && { longestStallMs }),
    clicks: delaysMs.length,
    slowestAckMs: Math.max(...delaysMs),
  };
}

interface Options {
  files(): Upload[] | Promise<Upload[]>;
  cancels?: boolean;
  withYaml?: boolean;
}

const cases: Record<string, Options> = {
  "csv-10k": { files: () => [csv("sales.csv", 10_000)] },
  "csv-100k": { files: () => [csv("sales.csv", 100_000)] },
  "xlsx-10k": { files: () => workbook(10_000) },
  "xlsx-100k": { files: () => workbook(100_000) },
  "one-19mb": { files: () => largeCsvs(1) },
  "five-19mb": { files: () => largeCsvs(5) },
  "twenty-19mb": { files: () => largeCsvs(20) },
  cancel: { files: () => largeCsvs(20), cancels: true },
  archive: {
    files: () => [{ name: "sales.xlsx", content: zipSync({ "a.xml": new Uint8Array(200 * megabyte) }) }],
  },
  yaml: { files: () => [], withYaml: true },
};

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(cases)) {
  const options = sure(cases[name], `one of these cases: ${Object.keys(cases).join(", ")}`);
  const files = await options.files();
  const figures = await withFolder({}, (dir) =>
    withRedis(dir, (url) =>
      withInstallation(url, (installation) => measure(installation, url, files, options)),
    ),
  );
  console.log(
    name,
    JSON.stringify(figures, (_, value) => (typeof value === "number" ? Number(value.toFixed(1)) : value)),
  );
}
