import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { build, type Plugin } from "esbuild";

export type Bundle = typeof import("./simulate.js") &
  typeof import("../scenario.js") &
  typeof import("../samples.js");

interface Mutation {
  /** In the core. */
  file: string;
  from: string;
  to: string;
}

function mutating({ file, from, to }: Mutation): Plugin {
  return {
    name: "mutate",
    setup(bundler) {
      bundler.onLoad({ filter: /src.core.+\.ts$/ }, async ({ path }) => {
        if (basename(path) !== file) return undefined;
        const source = await readFile(path, "utf8");
        if (source.split(from).length !== 2) throw new Error(`${file} must hold "${from}" exactly once.`);
        return { contents: source.replace(from, to), loader: "ts" };
      });
    },
  };
}

/** The simulation and the core as one script, in which a copy of one file of the core can be changed. */
export async function bundled(mutation?: Mutation): Promise<Bundle> {
  const { outputFiles } = await build({
    stdin: {
      contents:
        'export * from "./simulate.js"; export * from "../scenario.js"; export * from "../samples.js";',
      resolveDir: dirname(fileURLToPath(import.meta.url)),
    },
    bundle: true,
    write: false,
    platform: "node",
    packages: "external",
    logLevel: "silent",
    // Only in strict mode does a write to a frozen task throw.
    banner: { js: '"use strict";' },
    plugins: mutation ? [mutating(mutation)] : [],
  });
  const module = { exports: {} as Bundle };
  compileFunction(outputFiles[0]?.text ?? "", ["module", "require"])(module, createRequire(import.meta.url));
  return module.exports;
}
