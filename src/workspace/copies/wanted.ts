import { hash } from "node:crypto";
import type { FileSet, Version } from "../file-set.js";
import { attributeFiles } from "../git/attributes.js";
import { modes } from "../git/mirror.js";
import { foldersAbove } from "../paths.js";
import { type Listing, parentOf } from "./scan.js";

/** Where a path's content comes from. `id` is the same only for the same content. */
export interface Source {
  from: "folder" | "setup" | "history" | "base" | "task";
  id: string;
}
export const plainFolder: Source = { from: "folder", id: "folder" };
export const fromSetup: Source = { from: "setup", id: "setup" };

export interface Contents {
  files?: FileSet | undefined;
  /** A git folder, which `.git` then links to. */
  history?: string | undefined;
}

type Layer = Map<string, Source>;

/** What a copy should hold. The large part, which is the installation and the base, is worked out only when it changes. */
export class Wanted {
  readonly #installed: Listing;
  #key = "";
  #shared: Layer = new Map();
  #own: Layer = new Map();

  constructor(installed: Listing = new Map()) {
    this.#installed = installed;
  }

  set({ files, history }: Contents): void {
    const rules = files ? rulesOf(files) : "";
    const removed = files?.entries().flatMap(({ path, blob }) => (blob === null ? path : [])) ?? [];
    const key = JSON.stringify([files?.base?.commit, history, rules, removed]);
    if (key !== this.#key) {
      this.#key = key;
      this.#shared = new Map();
      for (const [path, { kind }] of this.#installed)
        this.#shared.set(path, kind === "folder" ? plainFolder : fromSetup);
      if (history) this.#shared.set(".git", { from: "history", id: history });
      const gone = new Set(removed);
      for (const [path, { mode, oid }] of files?.base?.files ?? []) {
        if (gone.has(path)) continue;
        add(
          this.#shared,
          path,
          mode === modes.submodule ? plainFolder : { from: "base", id: mode + oid + rules },
        );
      }
    }
    this.#own = new Map();
    for (const path of files?.ownPaths() ?? [])
      add(this.#own, path, { from: "task", id: idOf(files?.version(path)) + rules });
  }

  get(path: string): Source | undefined {
    return this.#own.get(path) ?? this.#shared.get(path);
  }

  /** The paths that `present` lacks, each folder before what it holds. */
  missingFrom(present: ReadonlyMap<string, unknown>): Layer {
    const missing: Layer = new Map();
    for (const layer of [this.#shared, this.#own])
      layer.forEach((source, path) => {
        if (!present.has(path)) missing.set(path, source);
      });
    return missing;
  }
}

function add(layer: Layer, path: string, source: Source): void {
  if (layer.get(parentOf(path)) !== plainFolder)
    for (const folder of foldersAbove(path)) layer.set(folder, plainFolder);
  layer.set(path, source);
}

function idOf(version?: Version): string {
  return version ? version.mode + ("oid" in version ? version.oid : version.blob) : "";
}

/** Other attributes can give the same file other line ends. */
function rulesOf(files: FileSet): string {
  const versions = attributeFiles(files).map((path) => path + idOf(files.version(path)));
  return versions.length > 0 ? hash("sha1", versions.join()) : "";
}
