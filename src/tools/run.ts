import { z } from "zod";
import { failuresOnly } from "../workspace/checks/failures-only.js";
import { tally } from "../workspace/checks/observer.js";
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
    const { readTests } = await import("../workspace/checks/tests.js");
    const tests = tally(readTests(output, []));
    const counts = tests
      ? [
          `${tests.passed} passed, ${tests.failed.length} failed, ${tests.skipped} skipped. Passing tests are left out above`,
        ]
      : [];
    const lines = [
      tests ? failuresOnly(output) : output.trimEnd(),
      ...[...counts, ...status, ...notes].map((note) => `[${note}]`),
    ];
    return { output: lines.join("\n").trimStart(), failed: exitCode !== 0 };
  },
});
