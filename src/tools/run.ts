import { z } from "zod";
import { defineTool, refusal } from "./tool.js";

export const runTool = defineTool({
  name: "run",
  input: { command: z.string() },
  reach: "workspace",
  async run({ command }, context) {
    if (command.trim() === "" || command.includes("\0") || command.length > 20_000) {
      return refusal("Give a command of 1 to 20,000 printable characters. Write a longer script to a file.");
    }
    const { exitCode, output, notes } = await context.runCommand(command, context.writes, context.signal);
    const status = exitCode === null ? [] : [`Exit status ${exitCode}`];
    const lines = [output.trimEnd(), ...[...status, ...notes].map((note) => `[${note}]`)];
    return { output: lines.join("\n").trimStart(), failed: exitCode !== 0 };
  },
});
