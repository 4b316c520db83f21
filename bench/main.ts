import { spawnSync } from "node:child_process";
import { cpus, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { largeRepositoryStep, rowsOf } from "./large-repository.js";
import { wallTimeOnRedis } from "./redis.js";
import { table } from "./table.js";
import { fullSizes, keys, measureTargets, quickSizes, targets } from "./targets.js";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function readFlags(): { quick?: boolean; json?: boolean } {
  try {
    return parseArgs({ options: { quick: { type: "boolean" }, json: { type: "boolean" } } }).values;
  } catch (error) {
    return fail(`${(error as Error).message}\nUsage: npm run bench -- [--quick] [--json]`);
  }
}

const { quick, json } = readFlags();
if (!quick && spawnSync("redis-server", ["--version"]).error)
  fail("The full run needs redis-server on PATH: install it, or add --quick.");

const measured = await measureTargets(quick ? quickSizes : fullSizes);
const onRedis = quick ? null : await wallTimeOnRedis(fullSizes);
const repositoryFiles = 20_000;
// It needs the native sandbox and Linux's counters, so it is left out of the quick run.
const large = quick || process.platform !== "linux" ? null : await largeRepositoryStep(repositoryFiles);

if (json) {
  const figures = Object.fromEntries(keys.map((key) => [key, measured[key].figure]));
  console.log(
    JSON.stringify({
      ...figures,
      ...(large && { largeRepositoryStep: large }),
      ...(onRedis && { redis: { wallVsIdeal: onRedis.figure } }),
    }),
  );
} else {
  const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
  const rows = keys.map((key) => ({ key: `\`${key}\``, target: targets[key], ...measured[key] }));
  if (onRedis) rows.push({ key: "`wallVsIdeal` on Redis", target: targets.wallVsIdeal, ...onRedis });
  console.log(
    `${machine}, ${type()}, Node ${process.versions.node}.\n\n${table([...rows, ...(large ? rowsOf(repositoryFiles, large) : [])])}`,
  );
}
