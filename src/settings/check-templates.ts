import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Liquid } from "liquidjs";
import { SetupError } from "../core/setup-error.js";

/** Finds at start-up what would otherwise fail a task: bad syntax, a missing part, a misspelt variable. */
export function checkTemplates(overrides: string, own: string): void {
  const [theirs, ours] = [join(overrides, "inputs"), join(own, "inputs")];
  if (!existsSync(theirs)) return;
  const [laidOver, builtIn] = [engine([theirs, ours]), engine([ours])];
  for (const name of templatesIn(theirs, true))
    inFile(join(theirs, name), () => laidOver.parseFileSync(name));

  const jobs = templatesIn(ours, false);
  const known = new Set(jobs.flatMap((name) => variablesOf(builtIn, name)));
  for (const name of jobs) {
    const where = existsSync(join(theirs, name))
      ? join(theirs, name)
      : `A part in ${theirs} that ${name} includes`;
    const unknown = inFile(where, () => variablesOf(laidOver, name)).find((each) => !known.has(each));
    if (unknown) {
      const allowed = variablesOf(builtIn, name).toSorted().join(", ");
      throw new SetupError(`${where} uses the unknown variable "${unknown}"; Tiller's own uses ${allowed}.`);
    }
  }
}

function engine(root: string[]): Liquid {
  const liquid = new Liquid({ root, extname: ".md", cache: true, strictFilters: true });
  liquid.registerFilter("material", String);
  return liquid;
}

function templatesIn(folder: string, recursive: boolean): string[] {
  return readdirSync(folder, { recursive, encoding: "utf8" }).filter((name) =>
    /(^|\/)[^./][^/]*\.md$/.test(name),
  );
}

function variablesOf(liquid: Liquid, name: string): string[] {
  return liquid.globalVariablesSync(liquid.parseFileSync(name));
}

function inFile<T>(where: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const [said = ""] = (error as Error).message.split("\n");
    throw new SetupError(`${where} is not a valid Liquid template: ${said.replace(/, file:[^,]*/, "")}.`);
  }
}
