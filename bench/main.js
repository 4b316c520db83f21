import { spawnSync } from "node:child_process";
import { cpus, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { measureExamples, measureRedis, measureThroughput } from "./full.js";
import { exampleTables, redisTable, targetsTable, throughputTable } from "./tables.js";
import { fullSizes, measureTargets, quickSizes, targets } from "./targets.js";

function fail(message) {
  console.error(message);
  process.exit(1);
}

function readFlags() {
  try {
    return parseArgs({ options: { quick: { type: "boolean" }, json: { type: "boolean" } } }).values;
  } catch (error) {
    return fail(`${error.message}\nUsage: npm run bench -- [--quick] [--json]`);
  }
}

const { quick, json } = readFlags();
if (!quick && spawnSync("redis-server", ["--version"]).error)
  fail("The full run needs redis-server on PATH: install it, or add --quick.");

/** Tables are printed as they are ready, since the full run takes minutes. */
async function shown(measuring, tableOf) {
  const figures = await measuring;
  if (!json) console.log(tableOf(figures));
  return figures;
}

const machine = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
if (!json) console.log(`${machine}, ${type()}, Node ${process.versions.node}.\n`);

const figures = await shown(measureTargets(quick ? quickSizes : fullSizes), targetsTable);
const more = !quick && {
  redis: await shown(measureRedis(fullSizes), redisTable),
  stepsPerSecond: await shown(measureThroughput(fullSizes), throughputTable),
  examples: await shown(measureExamples(), exampleTables),
};

const keys = [...Object.keys(targets), "transitionsPerStep"];
if (json)
  console.log(JSON.stringify({ ...Object.fromEntries(keys.map((key) => [key, figures[key]])), ...more }));
