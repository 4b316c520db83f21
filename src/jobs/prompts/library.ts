import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Liquid } from "liquidjs";
import { parse } from "yaml";
import { z } from "zod";
import { StageName } from "../../core/intake/brief.js";
import { outputs } from "../../core/model-outputs.js";
import { SetupError } from "../../core/setup-error.js";
import { FileKind } from "../../core/step/tree.js";
import { tiers } from "../../models/settings.js";
import { inEnglish } from "../../text/sentence.js";
import { builtInTools } from "../../tools/built-in.js";

const FrontMatter = z.strictObject({
  tier: z.enum(tiers),
  tools: z.array(z.string()).default([]),
  /** The shape of a final answer in JSON. Without it the answer is text, or a worker's files. */
  output: z.enum(Object.keys(outputs) as (keyof typeof outputs)[]).optional(),
  /** What makes a role a worker. */
  writes: FileKind.optional(),
  /** What the navigator is told of a worker. */
  description: z.string().default(""),
  inputTokens: z.int().min(4000).default(100_000),
  outputTokens: z.int().min(500).optional(),
});

export type Role = z.infer<typeof FrontMatter> & { name: string; system: string; outputTokens: number };

/** Reasoning counts as output, so even a short answer needs room. A worker writes whole files as well. */
const defaultOutputTokens = { worker: 64_000, other: 32_000 };

/** Every prompt. A team's folder is laid over Tiller's own, file by file. */
export interface Library {
  roles: Map<string, Role>;
  tools: Record<string, string>;
  sandboxes: Record<"native" | "embedded", string>;
  /** Each stage's way of thinking. */
  stages: Record<StageName, string>;
  /** Fills in `inputs/<name>.md`. A variable that the input lacks is an error. */
  render(name: string, input: object): string;
}

const sharedFiles = ["common.md", "answer-format.md", "README.md"];

/** `folders` has Tiller's own last. */
export function loadLibrary(folders: string[]): Library {
  const layers = (file: string): string[] => folders.map((folder) => join(folder, file)).filter(existsSync);
  const read = (path: string): string =>
    new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n");
  const table = (file: string): Record<string, string> =>
    Object.assign(
      {},
      ...layers(file)
        .toReversed()
        .map((path) => parsed(path, read(path), z.record(z.string(), z.string()))),
    );

  const common = layers("common.md").slice(0, 1).map(read).join("");
  const files = folders.flatMap((folder) => readdirSync(folder)).filter((file) => /^[^.].*\.md$/.test(file));
  const roles = new Map<string, Role>();
  for (const file of new Set(files)) {
    if (sharedFiles.includes(file)) continue;
    const versions = layers(file).map((path) => ({ path, ...split(path, read(path)) }));
    const role = roleOf(file.slice(0, -3), versions, common);
    checkRole(role, versions[0]?.path ?? file, { builtIn: existsSync(join(folders.at(-1) ?? "", file)) });
    roles.set(role.name, role);
  }

  const liquid = new Liquid({
    root: folders.map((folder) => join(folder, "inputs")),
    extname: ".md",
    cache: true,
    strictVariables: true,
    strictFilters: true,
    jsTruthy: true,
    trimTagRight: true,
    greedy: false,
  });
  liquid.registerFilter("material", material);
  return {
    roles,
    tools: table("tools.yml"),
    sandboxes: z.object({ native: z.string(), embedded: z.string() }).parse(table("sandboxes.yml")),
    stages: z.record(StageName, z.string()).parse(table("stages.yml")),
    render: (name, input) => String(liquid.renderFileSync(name, inEnglish(input) as object)),
  };
}

/** Fences text that comes from outside. It cannot close its own fence and go on as an instruction. */
function material(text: string, name: string): string {
  const inside = text.replaceAll(/<(\s*\/?\s*material)(?![\w.:-])/gi, "&lt;$1");
  return `<material name=${JSON.stringify(name.replaceAll(/[<>]/g, ""))}>\n${inside}\n</material>`;
}

function split(path: string, text: string): { settings: object; body: string } {
  const [, head = "", body = text] = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)$/s.exec(text) ?? [];
  return { settings: parsed(path, head, z.looseObject({})), body: body.trim() };
}

/** An override may give only the settings that it changes, or only the text. */
function roleOf(
  name: string,
  versions: { path: string; settings: object; body: string }[],
  common: string,
): Role {
  const settings = Object.assign({}, ...versions.toReversed().map((version) => version.settings));
  const body = versions.find((version) => version.body !== "")?.body ?? "";
  const role = checked(versions[0]?.path ?? name, settings, FrontMatter);
  return {
    ...role,
    outputTokens: role.outputTokens ?? defaultOutputTokens[role.writes ? "worker" : "other"],
    name,
    system: `${body}\n\n${common.trim()}`,
  };
}

function checkRole(role: Role, path: string, { builtIn }: { builtIn: boolean }): void {
  const toolNames = builtInTools.map(({ name }) => name);
  const unknown = role.tools.find((tool) => !toolNames.includes(tool));
  const problem = [
    unknown !== undefined && `tools has "${unknown}"; the tools are ${toolNames.join(", ")}`,
    !builtIn &&
      !role.writes &&
      `a new role needs "writes: ${FileKind.options.join(" | ")}" in its front matter`,
    role.writes &&
      role.description === "" &&
      "a worker needs a description, which tells the navigator when to use it",
    role.writes && !role.tools.includes("finish") && "a worker needs finish among its tools",
    role.writes && role.output && "a worker's answer is its files, so remove output",
  ].find((found) => typeof found === "string");
  if (problem) throw new SetupError(`${path}: ${problem}.`);
}

function parsed<T>(path: string, yaml: string, schema: z.ZodType<T>): T {
  try {
    return checked(path, parse(yaml) ?? {}, schema);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`${path} is not valid YAML: ${(error as Error).message}`);
  }
}

function checked<T>(path: string, value: unknown, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const problems = error.issues.map((issue) => `${z.core.toDotPath(issue.path)}: ${issue.message}`);
  throw new SetupError(`${path}: ${problems.join("; ")}.`);
}
