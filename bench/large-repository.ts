import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { Blobs } from "#tiller/store/blobs.js";
import { openEmbeddedStore } from "#tiller/store/embedded/store.js";
import { openWorkspaces } from "#tiller/workspace/open.js";
import { RepositorySettings } from "#tiller/workspace/settings.js";
import type { TaskWorkspace, Workspaces } from "#tiller/workspace/workspace.js";
import { withFolder } from "./folder.js";
import { range } from "./measure.js";
import { type Row, whole } from "./table.js";

export interface StepCost {
  cpuSeconds: number;
  writtenMb: number;
}
const targets: StepCost = { cpuSeconds: 5, writtenMb: 50 };
const fileBytes = 4096;
const signal = new AbortController().signal;

/** Each check reads one source and one dependency, so that all that is measured is Tiller's own. */
const files = {
  "deps.lock": "1\n",
  ".gitignore": "node_modules\n",
  "test.sh": `test -s src/0/0.js && test -s node_modules/0/0.js && printf 'TAP version 13\\nok 1 - loads\\n1..1\\n'\n`,
};

/** The same at a size and at a tenth of it. Needs Linux and the native sandbox. */
export async function largeRepositoryStep(size: number): Promise<Record<"full" | "tenth", StepCost>> {
  return { tenth: await stepCost(size / 10), full: await stepCost(size) };
}

export function rowsOf(size: number, { full, tenth }: Record<"full" | "tenth", StepCost>): Row[] {
  return (["cpuSeconds", "writtenMb"] as const).map((unit) => ({
    key: `\`largeRepositoryStep\`, ${unit === "cpuSeconds" ? "CPU seconds" : "MB written"}`,
    figure: full[unit],
    target: targets[unit],
    madeFrom: `${whole(size)} files and as many installed; ${tenth[unit].toFixed(2)} at a tenth of that`,
  }));
}

function stepCost(size: number): Promise<StepCost> {
  return withFolder({}, async (folder) => {
    const setup = `node -e 'for (let i = 0; i < ${size}; i++) { const folder = "node_modules/" + Math.floor(i / 20);
      fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(folder + "/" + i + ".js", "x".repeat(${fileBytes})); }'`;
    const settings = { path: repositoryIn(folder, size), setup, checks: ["sh test.sh"], channels: [] };
    const store = await openEmbeddedStore(folder);
    const workspaces = await openWorkspaces({
      folder,
      repositories: { large: RepositorySettings.parse(settings) },
      limits: { commandMs: 600_000, memoryMb: 4096, diskMb: 10_240, cacheMb: 20_480 },
      variables: {},
      github: {},
      rehearse: false,
      logger: pino({ level: "silent" }),
    });
    try {
      const { commit } = await workspaces.prepare("large", "native", signal);
      const base = { repository: "large", commit };
      const before = used();
      await step(workspaces, {
        taskId: "bench",
        blobs: new Blobs(store, "bench"),
        base,
        sandbox: "native",
        threadFiles: {},
      });
      const after = used();
      return {
        cpuSeconds: after.cpuSeconds - before.cpuSeconds,
        writtenMb: after.writtenMb - before.writtenMb,
      };
    } finally {
      await Promise.all([workspaces.close(), store.close()]);
    }
  });
}

/** A worker's two commands, then the plan's and the repository's checks after its round and at the gate, and the patch. */
async function step(workspaces: Workspaces, workspace: TaskWorkspace): Promise<void> {
  const checkout = await workspaces.checkOut(workspace, null);
  for (const command of ["echo 1 >> src/0/0.js", "echo 2 > src/new.js && sh test.sh"])
    await checkout.runCommand(command, "code", signal);
  const tree = checkout.files.save();
  const checks = [{ kind: "tests" as const, command: "sh ./test.sh" }];
  for (const when of ["after the round", "at the gate"]) {
    const { runs } = await workspaces.runChecks(
      workspace,
      { tree, outputs: [], checks, operatorChecks: true },
      signal,
    );
    if (runs.length !== 2 || runs.some(({ tests }) => tests?.passed !== 1))
      throw new Error(`The checks did not pass ${when}: ${JSON.stringify(runs)}`);
  }
  const patch = await workspaces.patch(workspace, null, tree, ["code"]);
  if (patch.match(/^diff /gm)?.length !== 2) throw new Error(`The step did not change two files:\n${patch}`);
}

function repositoryIn(folder: string, size: number): string {
  const path = join(folder, "large.git");
  const sources = range(size).map((i) => [
    `src/${Math.floor(i / 20)}/${i}.js`,
    `// ${i}\n`.padEnd(fileBytes, "x"),
  ]);
  const entries = [...Object.entries(files), ...sources].map(
    ([name, text = ""]) => `M 100644 inline ${name}\ndata ${text.length}\n${text}\n`,
  );
  const input = `commit refs/heads/main\ncommitter Bench <bench@example.invalid> 0 +0000\ndata 0\n${entries.join("")}`;
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", path]);
  execFileSync("git", ["-C", path, "fast-import", "--quiet"], { input });
  return path;
}

/** Linux adds to a process's totals those of every child that it has waited for. */
function used(): StepCost {
  const ticks = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ").slice(11, 15) ?? [];
  const written = /^write_bytes: (\d+)/m.exec(readFileSync("/proc/self/io", "utf8"))?.[1];
  return {
    cpuSeconds: ticks.reduce((total, count) => total + Number(count), 0) / 100,
    writtenMb: Number(written) / 1e6,
  };
}
