import { readFileSync } from "node:fs";
import * as prices from "../src/prices.js";

const readme = readFileSync("README.md", "utf8");
const missing = Object.keys(prices).filter((name) => !readme.includes(`\`${name}(`));
if (missing.length > 0) {
  console.error(`README.md does not describe: ${missing.join(", ")}`);
  process.exit(1);
}
console.log("README.md describes every function.");
