import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { count } from "./counts.js";
import { figuresOf } from "./figures.js";
import { type Chaos, runChaos } from "./run.js";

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
  .option("--seed <number>", "chooses the tasks and the faults", wholeNumber, 1)
  .option("--tasks <count>", "how many tasks to ask for", wholeNumber, 200)
  .option("--kills <count>", "how many times to kill -9", wholeNumber, 100)
  .option("--program <path>", "the built program", "dist/cli/main.js")
  .parse()
  .opts<Pick<Chaos, "store" | "seed" | "tasks" | "kills" | "program">>();

const outcome = await runChaos({
  ...options,
  longestOutageMs: 12_000,
  patienceMs: 70_000,
  onProgress: console.error,
});
for (const [name, figure] of figuresOf(outcome)) console.log(`${name.padEnd(50)}${figure}`);
console.log(`\nSeed ${options.seed} on the ${options.store} store took ${Math.round(process.uptime())} s.`);

const { records, fleet, errors } = outcome;
const problems = [
  ...Object.entries(count(records)).flatMap(([name, found]) => found.map((one) => `${name}: ${one}`)),
  ...fleet.crashes,
  ...errors,
];
if (problems.length > 0) {
  const file = join(mkdtempSync(join(tmpdir(), "tiller-chaos-")), "records.json");
  writeFileSync(file, JSON.stringify(records));
  console.log(`\n${problems.join("\n")}\n\nThe stand-ins' records are in ${file}.`);
  process.exitCode = 1;
}
