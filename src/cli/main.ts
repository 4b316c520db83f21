#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { SetupError } from "../core/setup-error.js";
import { packaged } from "../settings/package-files.js";

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function count(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 1 to 999999.");
}

const task = ["<task>", 'an id from "tiller tasks", or a link to its thread'] as const;

// Each command loads its own code, so that the small ones start at once.
const program = new Command("tiller")
  .description("Turns a Slack thread into a reviewed document or a tested code change.")
  .version(JSON.parse(readFileSync(packaged("package.json"), "utf8")).version)
  .showHelpAfterError();

program
  .command("start")
  .description("connect to Slack, or open the playground if no Slack token is set")
  .option("--playback", "play the examples back even though a model is configured")
  .action(async (options) => (await import("./commands/start.js")).start(options));

program
  .command("doctor")
  .description("check tokens, models, store, sandbox and repositories, and give the fix for each failure")
  .action(async () => (await import("./commands/doctor/doctor.js")).doctor());

program
  .command("manifest")
  .description("print the Slack app's manifest, and the link that creates the app")
  .option("--url <address>", "for HTTP mode: the https:// address at which Slack reaches Tiller")
  .option("--json", "print only the manifest, as JSON")
  .action(async (options) => (await import("./commands/manifest.js")).manifest(options));

program
  .command("tasks")
  .description("list tasks with their ids, newest first")
  .option("--limit <count>", "how many", count, 50)
  .option("--json", "print them as JSON")
  .action(async (options) => (await import("./commands/reports.js")).tasks(options));

program
  .command("failures")
  .description("list stuck steps and failed tasks, newest first")
  .option("--limit <count>", "how many", count, 50)
  .option("--json", "print them as JSON")
  .action(async (options) => (await import("./commands/reports.js")).failures(options));

program
  .command("stats")
  .description("print success rates, cost and time over all tasks")
  .option("--json", "print the sums as JSON")
  .action(async (options) => (await import("./commands/reports.js")).stats(options));

program
  .command("export")
  .description("write a task's whole record as one HTML file")
  .argument(...task)
  .option("-o, --out <path>", "a file, a folder, or - for standard output")
  .action(async (given, options) => (await import("./commands/export.js")).exportCommand(given, options));

program
  .command("delete")
  .description("delete an ended task from the store, for good")
  .argument(...task)
  .action(async (given) => (await import("./commands/delete.js")).deleteCommand(given));

program
  .command("playback")
  .description("serve the examples' stored answers over the three model protocols")
  .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", port, 0)
  .action(async (options) => (await import("./commands/playback.js")).playback(options));

program
  .command("eval")
  .description("compare one agent, a pipeline without review and full Tiller, on your own models")
  .option("--suite <folder>", "a suite of your own in place of the shipped one")
  .option("--tasks <names>", "only these tasks, with commas between")
  .option("--arms <names>", "only these of single, no-review and full, with commas between")
  .option("--repeats <count>", "how often each arm does each task", "1")
  .option("--max-usd <dollars>", "the most to spend, resumed runs included", "10")
  .option("--max-tokens <count>", "the same for models without a known price", "5000000")
  .option("--json", "print the report as JSON")
  .action(async (options) => (await import("./commands/eval.js")).runEval(options));

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  // Never the error itself, whose properties may hold a request and its key.
  console.error(error instanceof SetupError ? error.message : error instanceof Error ? error.stack : error);
  process.exit(1);
}
