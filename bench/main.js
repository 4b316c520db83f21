import { parseArgs } from "node:util";
import { fullSizes, measureTargets, targets } from "./targets.js";

const { values } = parseArgs({ options: { quick: { type: "boolean" }, json: { type: "boolean" } } });
const figures = await measureTargets(fullSizes);
const keys = [...Object.keys(targets), "transitionsPerStep"];
console.log(
  JSON.stringify(values.json ? Object.fromEntries(keys.map((key) => [key, figures[key]])) : figures),
);
