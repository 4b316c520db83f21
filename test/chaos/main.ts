import { mkdtempSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { figuresOf, problemsIn } from "./figures.js";
import { type Chaos, runChaos } from "./run.js";
import { measureTimings } from "./timings.js";

/** It shares no factor with the spacing of the other kinds of task, so schedules are of every kind. */
const scheduleEvery = 11;

function wholeNumber(text: string) {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999999.");
  return Number(text);
}

const options = new Command("npm run chaos --")
  .description("Runs tasks through real processes under faults, and counts what went wrong.")
  .addOption(
    new Option("--store <kind>", "three replicas, or one process")
      .choices(["redis", "embedded"])
      .default("redis"),
  )
  .addOption(
    new Option("--mode <mode>", "how Slack reaches Tiller").choices(["socket", "http"]).default("socket"),
  )
  .option("--seed <number>", "chooses the tasks and the faults", wholeNumber, 1)
  .option("--tasks <count>", "how many tasks to ask for", wholeNumber, 200)
  .option("--kills <count>", "how many times to kill -9", wholeNumber, 100)
  .addOption(new Option("--only <part>", "leave out the other part").choices(["counts", "timings"]))
  .option("--program <path>", "the built program", "dist/cli/main.js")
  .parse()
  .opts<Pick<Chaos, "store" | "mode" | "seed" | "tasks" | "kills" | "program"> & { only?: string }>();

const print = (name: string, figure: string | number) => console.log(`${name.padEnd(50)}${figure}`);
const problems: string[] = [];

if (options.only !== "timings") {
  const outcome = await runChaos({
    ...options,
    scheduleEvery,
    longestOutageMs: 12_000,
    patienceMs: 70_000,
    onProgress: console.error,
  });
  for (const [name, figure] of figuresOf(outcome)) print(name, figure);
  print("seconds", Math.round(process.uptime()));
  problems.push(...problemsIn(outcome));
  if (problems.length > 0) {
    const file = join(mkdtempSync(join(tmpdir(), "tiller-chaos-")), "records.json");
    writeFileSync(file, JSON.stringify(outcome.records));
    problems.push(`The stand-ins' records are in ${file}.`);
  }
}

if (options.only !== "counts") {
  for (const { name, seconds, limit } of await measureTimings(options)) {
    print(
      name,
      `${seconds
        .toSorted((a, b) => a - b)
        .map((each) => each.toFixed(1))
        .join(", ")} s`,
    );
    if (Math.max(...seconds) > limit) problems.push(`It took more than ${limit} s ${name}.`);
  }
}

print(
  "load average",
  loadavg()
    .map((load) => load.toFixed(1))
    .join(", "),
);
if (problems.length > 0) {
  console.log(`\n${problems.join("\n")}`);
  process.exitCode = 1;
}
