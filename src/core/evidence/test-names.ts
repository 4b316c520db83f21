import type { Names } from "./check.js";

const maxNames = 10;
const maxNameCharacters = 200;

export function namesOf(names: string[]): Names {
  return {
    count: names.length,
    first: names.slice(0, maxNames).map((name) => name.slice(0, maxNameCharacters)),
  };
}
