#!/usr/bin/env node
import { Command, InvalidArgumentError } from "commander";
import { SetupError } from "../core/setup-error.js";

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

// Each command loads its own code, so that the small ones start at once.
const program = new Command("tiller")
  .description("Turns a Slack thread into a reviewed document or a tested code change.")
  .showHelpAfterError();

program
  .command("start")
  .description("connect to Slack, or open the playground if no Slack token is set")
  .option("--playback", "play the examples back even though a model is configured")
  .action(async (options) => (await import("./start.js")).start(options));

program
  .command("playback")
  .description("serve the examples' stored answers over the three model protocols")
  .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", port, 0)
  .action(async (options) => (await import("./playback.js")).playback(options));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
