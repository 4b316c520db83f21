import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Report } from "#tiller/evals/report.js";
import type { Answer, RecordedRequest } from "#tiller/playground/vendors/call.js";
import { packaged } from "#tiller/settings/package-files.js";
import { type Files, withFolder } from "./folder.js";
import { promptTokens, sum } from "./measure.js";
import { type Script, startModels } from "./models.js";
import { agentScript, tillerScript } from "./small-job-scripts.js";
import { type SmallJob, testImports } from "./small-jobs.js";
import { whole } from "./table.js";
import type { Measured } from "./targets.js";

const isAgents = (taskId: string | undefined): boolean => taskId?.includes(".single.") === true;

/** The job as a suite for `tiller eval`. */
function suiteOf({ name, request, repository, result, hiddenCheck }: SmallJob): Files {
  const outputs = Object.keys(result);
  const under = (folder: string, files: Files): Files =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
  return under(`suite/${name}`, {
    "task.yml": JSON.stringify({ result: "code", request, outputs }),
    "checks.mjs": `${testImports}import * as subject from "./${outputs[0]}";\ntest("works", () => { ${hiddenCheck} });\n`,
    "wrong/notes.md": "Nothing was done.\n",
    ...under("repository", repository),
    ...under("reference", result),
  });
}

const tokensOf = (requests: RecordedRequest[]): number =>
  sum(requests.map((request) => promptTokens(request) + (request.usage?.outputTokens ?? 0)));

function byRole(requests: RecordedRequest[]): string {
  const roleOf = ({ call }: RecordedRequest): string | undefined => call?.label?.role;
  return [...new Set(requests.map(roleOf))]
    .map((role) => `${role} ${whole(tokensOf(requests.filter((request) => roleOf(request) === role)))}`)
    .join(", ");
}

/** All the tokens that Tiller takes for the job, over all that the eval's single agent takes. */
export async function versusOneAgent(job: SmallJob): Promise<Measured> {
  const script: Script = (label): Answer => (isAgents(label.task) ? agentScript : tillerScript)(job)(label);
  const { vendor, env } = await startModels(script);
  const args = [packaged("dist/cli/main.js"), "eval", "--suite", "suite", "--arms", "single,full", "--json"];
  const { stdout } = await withFolder(suiteOf(job), (cwd) =>
    promisify(execFile)(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } }),
  ).finally(() => vendor.close());

  const { runs }: Report = JSON.parse(stdout);
  if (!runs.every((run) => run.status === "usable" && run.rounds === 1))
    throw new Error(`Both arms must do ${job.name} in one round: ${JSON.stringify(runs)}`);
  const agent = vendor.requests.filter(({ call }) => isAgents(call?.label?.task));
  const tiller = vendor.requests.filter((request) => !agent.includes(request));
  return {
    figure: tokensOf(tiller) / tokensOf(agent),
    madeFrom: `${whole(tokensOf(tiller))} tokens in ${tiller.length} calls (${byRole(tiller)}) over ${whole(tokensOf(agent))} in ${agent.length}`,
  };
}
