import { SetupError } from "../../core/setup-error.js";
import { counted, durationText, spendText } from "../../reports/amounts.js";
import { armNames } from "../../evals/arms.js";
import { evaluate, type Request } from "../../evals/evaluate.js";
import { reportOf } from "../../evals/report.js";
import { type Run, runsOf } from "../../evals/runs.js";
import { reportText } from "../../evals/report-text.js";
import { openEvalContext } from "../eval-context.js";
import { readSuite } from "../../evals/read-suite.js";
import { packaged } from "../../settings/package-files.js";
import { useProxy } from "../proxy.js";
import { readSetup } from "../setup.js";

interface Options {
  suite?: string;
  tasks?: string;
  arms?: string;
  repeats: string;
  maxUsd: string;
  maxTokens: string;
  json?: boolean;
}

const maxRepeats = 100;

export async function runEval(options: Options): Promise<void> {
  const suite = readSuite(options.suite ?? packaged("evals"));
  const runs = runsOf(
    chosen("--tasks", options.tasks, suite, ({ name }) => name),
    chosen("--arms", options.arms, [...armNames], (arm) => arm),
    repeatsOf(options.repeats),
  );
  const cap = {
    microUsd: Math.round(amount("--max-usd", options.maxUsd) * 1e6),
    unpricedTokens: Math.floor(amount("--max-tokens", options.maxTokens)),
  };
  const interrupt = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupt.abort());

  const setup = readSetup();
  useProxy(setup.environment.variables);
  const context = await openEvalContext(setup, suite);
  const { folder, models } = context;
  console.error(
    `${counted(runs.length, "run")}, kept in ${folder}. Those that have finished are not run again.`,
  );
  console.error("The others begin once their hidden checks have told a right answer from a wrong one.");
  const request = { runs, limit: cap, signal: interrupt.signal, onProgress: progressOf(runs) };
  const evaluation = await evaluate(context, request).finally(() => context.close());
  const { stop } = evaluation;
  if (stop?.why === "rejected") throw new SetupError(stop.cause);

  const report = reportOf(evaluation, { folder, models, cap });
  console.log(options.json ? JSON.stringify(report, null, 2) : reportText(report));
  if (!stop) return;
  console.error(`${stop.cause} Run tiller eval again to go on from here.`);
  process.exitCode = stop.why === "interrupted" ? 130 : 2;
}

function chosen<T>(option: string, list: string | undefined, all: T[], nameOf: (item: T) => string): T[] {
  const names = all.map(nameOf);
  const wanted = list?.split(",").map((name) => name.trim()) ?? names;
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new SetupError(`${option} has "${unknown}"; choose from ${names.join(", ")}.`);
  return all.filter((item) => wanted.includes(nameOf(item)));
}

function repeatsOf(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= maxRepeats) return Number(text);
  throw new SetupError(`--repeats is "${text}"; give a whole number from 1 to ${maxRepeats}.`);
}

function amount(option: string, text: string): number {
  if (/^(\d{1,12}(\.\d*)?|\.\d+)$/.test(text)) return Number(text);
  throw new SetupError(`${option} is "${text}"; give a number of 0 or more, in digits.`);
}

/** Progress goes to standard error, so that the report can be piped. */
function progressOf(runs: Run[]): Request["onProgress"] {
  return ({ id }, score, spent) => {
    const place = `[${runs.findIndex((run) => run.id === id) + 1}/${runs.length}] ${id}`;
    if (!score) return console.error(`${place}: running`);
    const [failure] = score.failures;
    const verdict = failure === undefined ? "usable" : `unusable (${JSON.stringify(failure.slice(0, 200))})`;
    const took = `${spendText(score.cost)}, ${durationText(score.workedMs)}`;
    console.error(`${place}: ${verdict}, ${took}; ${spendText(spent)} so far`);
  };
}
