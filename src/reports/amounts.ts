// The command line and exports are always in English.
import { amounts } from "../text/en/amounts.js";

export { grouped as counted } from "../text/en/grammar.js";
export const { exact: spendText, duration: durationText } = amounts;
