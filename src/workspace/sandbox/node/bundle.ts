import { readFileSync, statSync } from "node:fs";
import { isBuiltin, SourceMap } from "node:module";
import { dirname, extname, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, transform } from "esbuild";
import type { OnLoadResult, OnResolveArgs, OnResolveResult, TransformOptions } from "esbuild";
import { confine } from "./files.js";

/** A file, or with `source` the text of `node -e` under a made-up name. */
export interface Entry {
  path: string;
  source?: string;
}

export interface Program {
  code: string;
  /** Rewrites the positions in a stack trace to those of the source files. */
  locate(text: string): string;
}

/** The script that gives QuickJS Node's globals and modules. */
export async function bundleRuntime(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("guest/runtime.js", import.meta.url))],
    alias: Object.fromEntries(["assert", "buffer", "events", "util"].map((name) => [`node:${name}`, name])),
    absWorkingDir: dirname(fileURLToPath(import.meta.url)),
    define: { global: "globalThis" },
    bundle: true,
    write: false,
    logLevel: "silent",
  });
  return outputFiles[0]?.text ?? "";
}

/** Joins a script and its imports into one module. Every read goes through `confine`; esbuild opens no file. */
export async function bundleProgram(entry: Entry, folders: string[], cwd: string): Promise<Program> {
  const { outputFiles } = await build({
    entryPoints: [entry.path],
    outfile: "program.js",
    format: "esm",
    sourcemap: "external",
    tsconfigRaw: {},
    bundle: true,
    write: false,
    keepNames: true,
    logLevel: "silent",
    plugins: [
      {
        name: "workspace",
        setup(bundler) {
          bundler.onResolve({ filter: /^/ }, (args) =>
            args.kind === "entry-point"
              ? { path: entry.path, namespace: "source" }
              : findImport(args, folders),
          );
          bundler.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({
            contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
          }));
          bundler.onLoad({ filter: /^/ }, ({ path }) => {
            const given = path === entry.path ? entry.source : undefined;
            return load(path, given ?? readFileSync(confine(folders, path), "utf8"), path === entry.path);
          });
        },
      },
    ],
  });
  const [map, code] = [".map", ".js"].map(
    (end) => outputFiles.find((file) => file.path.endsWith(end))?.text ?? "",
  );
  const positions = new SourceMap(JSON.parse(map ?? ""));
  const position = (whole: string, line: string, column: string): string => {
    const found = positions.findEntry(Number(line) - 1, Number(column));
    if (!("originalSource" in found)) return whole;
    return `${relative(cwd, found.originalSource.replace(/^source:/, ""))}:${found.originalLine + 1}`;
  };
  return {
    code: code ?? "",
    locate: (text) => text.replace(/sandbox-program:(\d+):(\d+)/g, position),
  };
}

/** As strict as Node, so that what runs here runs there. */
function findImport({ path, importer, kind }: OnResolveArgs, folders: string[]): OnResolveResult {
  const refuse = (text: string): OnResolveResult => ({ errors: [{ text }] });
  if (isBuiltin(path)) return { path, namespace: "builtin" };
  if (!/^[./]/.test(path)) return refuse(`Cannot import "${path}": this sandbox has no packages.`);
  const endings = kind === "require-call" ? ["", ".js", ".json", "/index.js"] : [""];
  for (const ending of endings) {
    const file = resolve(dirname(importer), path + ending);
    if (statSync(confine(folders, file), { throwIfNoEntry: false })?.isFile())
      return { path: file, namespace: "source" };
  }
  return refuse(`Cannot find "${path}". Name the file exactly, with its own extension, as in "./cache.ts".`);
}

async function load(path: string, source: string, isMain: boolean): Promise<OnLoadResult> {
  if (extname(path) === ".json") return { contents: source, loader: "json" };
  const [file, folder] = [JSON.stringify(path), JSON.stringify(dirname(path))];
  const options: TransformOptions = {
    loader: /\.[cm]?ts$/.test(path) ? "ts" : "js",
    sourcefile: path,
    sourcemap: "inline",
    define: {
      "import.meta.url": JSON.stringify(pathToFileURL(path)),
      "import.meta.filename": file,
      "import.meta.dirname": folder,
      "import.meta.main": String(isMain),
      "require.main": isMain ? "module" : "null",
      __filename: file,
      __dirname: folder,
    },
  };
  // See guest/rejections.ts. A file with a top-level await cannot be compiled so, and keeps its async functions.
  const { code } = await transform(source, { ...options, supported: { "async-await": false } }).catch(() =>
    transform(source, options),
  );
  return { contents: code };
}
