import { posix } from "node:path";
import { z } from "zod";
import type { FileSet } from "../file-set.js";

/** The `scripts` of a package.json. */
export type Scripts = Map<string, string>;

const maxDepth = 5;
const maxParts = 8;
const scriptCall =
  /\b(?:npm|pnpm|yarn)(?: (?:-s|--silent))?(?: run(?:-script)?)?(?: (?:-s|--silent))? ([\w:.-]+)/g;
const wholeScriptCall = new RegExp(`^${scriptCall.source}(?: (?:-s|--silent))?$`);
/** These change the shell that later parts run in, and check nothing. */
const shellSetting = /^(?:cd|export|source|set|unset|\.) /;

export async function readJson(files: FileSet, path: string): Promise<Record<string, unknown>> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(String(await files.read(path))));
  } catch {
    return {};
  }
}

export async function scriptsOf(files: FileSet): Promise<Scripts> {
  const scripts = z.record(z.string(), z.string()).safeParse((await readJson(files, "package.json")).scripts);
  return new Map(Object.entries(scripts.data ?? {}));
}

function bodiesOf(name: string, scripts: Scripts): string[] {
  if (!scripts.has(name)) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((script) => scripts.get(script) ?? []);
}

/** Cuts at each `&&` outside quotes and brackets. A line with other control flow stays whole. */
function splitChain(command: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of command.matchAll(
    /\\.|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|&&|\|\||[(){};\n]/gs,
  )) {
    if (token === "(" || token === "{") depth += 1;
    else if (token === ")" || token === "}") depth -= 1;
    else if (depth === 0 && ["||", ";", "\n"].includes(token)) return [command];
    else if (depth === 0 && token === "&&") {
      parts.push(command.slice(start, index).trim());
      start = index + token.length;
    }
  }
  return /\[\[/.test(command) ? [command] : [...parts, command.slice(start).trim()];
}

function expand(command: string, scripts: Scripts, depth: number): string[] {
  const parts = splitChain(command.trim());
  return parts.flatMap((part, at) => {
    const elsewhere = parts.slice(0, at).some((earlier) => earlier.startsWith("cd "));
    const name = elsewhere || depth === maxDepth ? undefined : wholeScriptCall.exec(part)?.[1];
    const inner = bodiesOf(name ?? "", scripts).flatMap((body) => expand(body, scripts, depth + 1));
    // A script's `cd` ends with the script, so it can be opened up only if nothing follows it.
    const leaks = at < parts.length - 1 && inner.some((line) => shellSetting.test(line));
    return inner.length > 1 && !leaks ? inner : part;
  });
}

/** One link of a chain such as `lint && tests`, to be run whether or not those before it succeed. */
export interface Part {
  label: string;
  command: string;
  /** The links before it, which may build what it needs. */
  before: string;
}

/** The links of a command, with the package scripts that it calls opened up. None if it is no chain. */
export function partsOf(command: string, scripts: Scripts): Part[] {
  const lines = ['export PATH="$PWD/node_modules/.bin:$PATH"', ...expand(command, scripts, 0)];
  const parts = lines.flatMap((label, at) => {
    if (shellSetting.test(label)) return [];
    const earlier = lines.slice(0, at);
    const settings = earlier.filter((line) => shellSetting.test(line));
    const before = settings.length === earlier.length ? "" : earlier.join("\n");
    return { label, command: [...settings, label].join(" && "), before };
  });
  return parts.length > 1 && parts.length <= maxParts ? parts : [];
}

const loadingFlag = String.raw`(?:--(?:require|import|loader|config|test-reporter)|-[rcf])[ =]`;
const interpreter = String.raw`\b(?:node|python[\d.]*|bash|sh|ruby|php|perl|tsx|ts-node|source)`;
/** What stands before a program: the start of a command, an interpreter with its flags, or a flag that loads code. */
const beforeProgram = ["^|[;&|(]", String.raw`${interpreter}(?: +(?:${loadingFlag}\S+|-\S+))* `, loadingFlag];

export function programWords(text: string): string[] {
  return beforeProgram.flatMap((before) => {
    const pattern = new RegExp(String.raw`(?:${before})[ \t@"']*(?:\w+=\S* +)*([\w./-]+)`, "gm");
    return [...text.matchAll(pattern)].map(([, word = ""]) => word);
  });
}

/** The paths that a command runs as programs: itself, through package scripts, or through shell scripts and make. */
export async function programsOf(command: string, files: FileSet): Promise<Set<string>> {
  const scripts = await scriptsOf(files);
  const programs = new Set<string>();
  const texts = new Set([command]);
  for (const text of texts) {
    for (const [, name = ""] of text.matchAll(scriptCall))
      for (const body of bodiesOf(name, scripts)) texts.add(body);
    // `python -m unittest` prefers a module of that name in the working folder.
    const modules = [...text.matchAll(/ -m +([\w.]+)/g)].flatMap(([, name = ""]) =>
      [".py", "/__init__.py", "/__main__.py"].map((ending) => name.replaceAll(".", "/") + ending),
    );
    const folders = ["", ...[...text.matchAll(/\bcd +([\w./-]+)/g)].map(([, folder = ""]) => folder)];
    for (const word of [...modules, ...programWords(text)]) {
      for (const path of folders.map((folder) => posix.join(folder, word))) {
        programs.add(path).add(`${path}.js`);
        if (path.endsWith(".sh")) texts.add(String((await files.read(path)) ?? ""));
      }
    }
    if (/\bmake\b/.test(text)) texts.add(checkingRecipes(String((await files.read("Makefile")) ?? "")));
  }
  return programs;
}

/** A Makefile also starts the product itself, which is the code under test and no runner. */
function checkingRecipes(makefile: string): string {
  return (makefile.match(/^[\w-]*(?:test|check|lint|ci)[\w-]*:.*\n(?:\t.*\n?)+/gm) ?? []).join("\n");
}
