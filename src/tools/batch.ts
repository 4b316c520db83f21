import type { Copies } from "../workspace/copies/copies.js";
import type { FileSet } from "../workspace/file-set.js";
import { parsePath } from "../workspace/paths.js";
import { cutMiddle } from "../workspace/cut.js";
import type { ToolBatch, ToolOutcome } from "../workspace/workspace.js";
import { type Answer, answer, type Call, maxOutputCharacters, parseCall, refusal } from "./inputs.js";
import { diff, list, read, search } from "./reading.js";
import { edit, remove, write } from "./writing.js";

interface Bench {
  /** For scratch repositories. */
  folder: string;
  copies: Copies;
}

/** Answers one turn's tool calls in order, each on the files as the one before left them. */
export class Batch {
  readonly #bench: Bench;
  readonly #files: FileSet;
  readonly #batch: ToolBatch;
  readonly #signal: AbortSignal;
  readonly #stateAtStart: string;
  readonly #results: ToolOutcome["results"] = [];
  readonly #failures: { command: string; state: string }[] = [];
  #end: ToolOutcome["end"] = null;

  constructor(bench: Bench, files: FileSet, batch: ToolBatch, signal: AbortSignal) {
    this.#bench = bench;
    this.#files = files;
    this.#batch = batch;
    this.#signal = signal;
    this.#stateAtStart = this.#state();
  }

  async outcome(): Promise<ToolOutcome> {
    for (const { id, name, input } of this.#batch.calls) {
      this.#signal.throwIfAborted();
      const call = parseCall(name, input, this.#batch.allowed);
      const { output, failed } = "failed" in call ? call : await this.#answer(call);
      this.#results.push({ id, output: cutMiddle(output, maxOutputCharacters), failed });
    }
    const state = this.#state();
    return {
      tree: this.#files.save(),
      results: this.#results,
      failedCommands: this.#failures.filter((run) => run.state === state).map((run) => run.command),
      end: this.#end,
    };
  }

  #state(): string {
    return JSON.stringify(this.#files.entries());
  }

  #answer(call: Call): Answer | Promise<Answer> {
    if (this.#end) return refusal("Not run, because an earlier call ended your turn.");
    if ("path" in call.input) {
      const parsed = parsePath(call.input.path);
      if ("problem" in parsed) return refusal(parsed.problem);
      call.input.path = parsed.path;
    }
    const files = this.#files;
    const { writes, since } = this.#batch;
    switch (call.name) {
      case "list":
        return list(files, call.input);
      case "search":
        return search(this.#bench.folder, files, call.input, this.#signal);
      case "read":
        return read(files, call.input);
      case "write":
        return write(files, writes, call.input);
      case "edit":
        return edit(files, writes, call.input);
      case "remove":
        return remove(files, writes, call.input);
      case "diff":
        return files.at(since).then((from) => diff(this.#bench.folder, from, files, call.input));
      case "run":
        return this.#run(call.input.command);
      case "report_gap": {
        const { question, suggestions, assumption } = call.input;
        if (question.trim() === "") return refusal("The question is empty. Say what you need to know.");
        this.#end = { kind: "gap", question: { text: question, suggestions, assumption } };
        return answer("The gap is reported.");
      }
      case "finish":
        if (this.#results.some((result) => result.failed)) {
          return refusal(
            "Not finished, because an earlier call of this turn failed. Deal with it, then finish.",
          );
        }
        this.#end = { kind: "finished", summary: call.input.summary };
        return answer("Finished.");
    }
  }

  async #run(command: string): Promise<Answer> {
    if (command.trim() === "" || command.includes("\0") || command.length > 20_000) {
      return refusal("Give a command of 1 to 20,000 printable characters. Write a longer script to a file.");
    }
    if (this.#batch.barred.includes(command) && this.#state() === this.#stateAtStart) {
      return refusal(
        "Not run: this command has already failed twice on these same files. Change them first, or report what fails.",
      );
    }
    const { exitCode, output, notes } = await this.#bench.copies.runAndKeep(
      this.#files,
      command,
      this.#batch.writes,
      this.#signal,
    );
    const failed = exitCode !== 0;
    if (failed) this.#failures.push({ command, state: this.#state() });
    const status = exitCode === null ? [] : [`Exit status ${exitCode}`];
    const lines = [output.trimEnd(), ...[...status, ...notes].map((note) => `[${note}]`)];
    return { output: lines.join("\n").trimStart(), failed };
  }
}
