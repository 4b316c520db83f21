import { Command, InvalidArgumentError } from "commander";
import { simulate } from "./simulate.js";

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError("Give a whole number from 1 to 999999999.");
  return Number(text);
}

const { tasks, seed } = new Command("npm run simulate --")
  .description("Runs random tasks through the core, and checks the rules after every event.")
  .option("--tasks <count>", "how many tasks to run", wholeNumber, 10_000)
  .option("--seed <number>", "the first task's seed; each later task takes the next", wholeNumber, 1)
  .parse()
  .opts<{ tasks: number; seed: number }>();

const { events, largestBytes, reached } = simulate(seed, tasks);
for (const name of [...reached.keys()].toSorted()) console.log(`${name.padEnd(24)}${reached.get(name)}`);
console.log(
  `\n${tasks} tasks and ${events} events from seed ${seed}: no rule was broken, and every task ended.`,
);
console.log(
  `The largest task record inspected had ${largestBytes} bytes. It took ${Math.round(process.uptime())} s.`,
);
