import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type FileSet, isRegular } from "../file-set.js";
import { git, tryGit } from "./git.js";
import { type Base, modes } from "./mirror.js";
import { withScratch } from "./scratch.js";

// A task's files are kept as git stores them. `.gitattributes` can ask for other line ends or another encoding
// in a clone, and git itself converts between the two. It has no configuration, so no filter program can run.

interface File {
  path: string;
  bytes: Buffer;
}
/** New bytes by path, for the files that git converts. */
type Converted = Map<string, Buffer>;

const isRules = (path: string): boolean => path === ".gitattributes" || path.endsWith("/.gitattributes");
const attributes = ["text", "crlf", "eol", "ident", "working-tree-encoding"];
const rulesOfBases = new WeakMap<Base, string[]>();

export function attributeFiles(files: FileSet): string[] {
  const { base } = files;
  if (!base) return [];
  const ofBase = rulesOfBases.get(base) ?? [...base.files.keys()].filter(isRules);
  rulesOfBases.set(base, ofBase);
  return [
    ...new Set([
      ...ofBase,
      ...files
        .entries()
        .map(({ path }) => path)
        .filter(isRules),
    ]),
  ].filter((path) => {
    const version = files.version(path);
    return version && isRegular(version);
  });
}

/** Some of the files, as they would be on the disk after a commit and a fresh clone. */
export function asInClone(folder: string, files: FileSet, some: File[]): Promise<Converted> {
  return withRules(folder, files, some, async (tree) => {
    const chosen = await tree.having(
      some,
      /^(eol crlf|ident set|working-tree-encoding (?!un)|(text|crlf) (?!un))/,
    );
    // Without one of the first three, a clone has a stored file as it is.
    const smudged = new Set(await tree.having(chosen, /^(eol crlf|ident set|working-tree-encoding (?!un))/));
    const isOwn = ({ path }: File): boolean => files.entry(path) !== undefined;
    const wanted = chosen.filter((file) => isOwn(file) || smudged.has(file));
    if (wanted.length === 0 || !(await tree.add(wanted, wanted.filter(isOwn), "stored"))) return new Map();
    return tree.checkOut(wanted);
  });
}

/** Files as `git add` would store them. One that is "stored" already is not decoded a second time. */
export function asCommitted(
  folder: string,
  files: FileSet,
  some: File[],
  form: Form = "clone",
): Promise<Converted> {
  return withRules(folder, files, some, async (tree) => {
    const chosen = await tree.having(some, /^\S+ (?!un)/);
    if (chosen.length === 0 || !(await tree.add(chosen, chosen, form))) return new Map();
    await tree.override(attributes.map((name) => `-${name}`));
    return tree.checkOut(chosen);
  });
}

type Form = "clone" | "stored";

async function withRules(
  folder: string,
  files: FileSet,
  some: File[],
  use: (tree: WorkTree) => Promise<Converted>,
): Promise<Converted> {
  const rules = some.length > 0 ? attributeFiles(files) : [];
  if (rules.length === 0) return new Map();
  return withScratch(folder, files.base, async (gitFolder) => {
    const tree = new WorkTree(gitFolder, files);
    // A repository's attributes do not reach into its submodules.
    const reset = `* ${attributes.map((name) => `!${name}`).join(" ")}\n`;
    const texts = new Map(files.base?.submodules.map((path) => [`${path}/.gitattributes`, reset]));
    for (const path of rules) texts.set(path, (texts.get(path) ?? "") + String(await files.read(path)));
    for (const [path, text] of texts) await tree.write({ path, bytes: Buffer.from(text) });
    return use(tree);
  });
}

/** Holds nothing but plain files that Tiller wrote. */
class WorkTree {
  readonly #gitFolder: string;
  readonly #folder: string;
  readonly #files: FileSet;

  constructor(gitFolder: string, files: FileSet) {
    this.#gitFolder = gitFolder;
    this.#folder = join(gitFolder, "tree");
    this.#files = files;
  }

  async write({ path, bytes }: File): Promise<void> {
    await mkdir(dirname(join(this.#folder, path)), { recursive: true });
    await writeFile(join(this.#folder, path), bytes);
  }

  /** The files with an attribute that matches, written as "name value". */
  async having(some: File[], pattern: RegExp): Promise<File[]> {
    if (some.length === 0) return [];
    const said = await git(this.#gitFolder, ...this.#call(["check-attr", "--all"], some));
    const found = [...said.toString().matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)];
    const paths = new Set(
      found
        .filter(([, , name = "", value]) => attributes.includes(name) && pattern.test(`${name} ${value}`))
        .map(([, path]) => path),
    );
    return some.filter(({ path }) => paths.has(path) && !isRules(path));
  }

  /** Stages the base's version of `all`, then `changed` over it. False if git refuses one, as for a wrong encoding. */
  async add(all: File[], changed: File[], form: Form): Promise<boolean> {
    // With `text=auto`, git leaves a file's CRLFs alone if the version before it had some.
    const originals = all.flatMap(({ path }) => {
      const original = this.#files.base?.files.get(path);
      return original && original.mode !== modes.submodule ? `${modes.file} ${original.oid}\t${path}\0` : [];
    });
    await git(this.#gitFolder, ["update-index", "-z", "--index-info"], {
      input: Buffer.from(originals.join("")),
    });
    const written = await Promise.allSettled(changed.map((file) => this.write(file)));
    if (written.some(({ status }) => status === "rejected")) return false;
    await this.override(form === "stored" ? ["!working-tree-encoding"] : []);
    const { exitCode } = await tryGit(this.#gitFolder, ...this.#call(["update-index", "--add"], changed));
    await this.override([]);
    return exitCode === 0;
  }

  async override(settings: string[]): Promise<void> {
    await mkdir(join(this.#gitFolder, "info"), { recursive: true });
    await writeFile(join(this.#gitFolder, "info/attributes"), `* ${settings.join(" ")}\n`);
  }

  async checkOut(some: File[]): Promise<Converted> {
    const out = join(this.#gitFolder, "out/");
    await git(this.#gitFolder, ...this.#call(["checkout-index", "--force", `--prefix=${out}`], some));
    const converted: Converted = new Map();
    for (const { path } of some) converted.set(path, await readFile(out + path));
    return converted;
  }

  #call(command: string[], some: File[]): [string[], { input: Buffer }] {
    const input = Buffer.from(some.map(({ path }) => `${path}\0`).join(""));
    return [["-C", this.#folder, "--work-tree=.", ...command, "-z", "--stdin"], { input }];
  }
}
