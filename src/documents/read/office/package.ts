import { posix } from "node:path";
import { unzipSync } from "fflate";
import { sentence } from "../../../text/sentence.js";
import { limits } from "../../limits.js";
import { Refused } from "../contents.js";
import { type Element, parseXml } from "./xml.js";

/** The container of `.xls` files, and of any Office file that has a password. */
export function isCompoundFile(bytes: Buffer): boolean {
  return bytes.subarray(0, 4).toString("hex") === "d0cf11e0";
}

/** Goes by the sizes in the archive's directory. One that understates them meets the memory limit. */
export function checkArchive(bytes: Buffer): void {
  if (isCompoundFile(bytes) && bytes.includes("EncryptedPackage", 0, "utf16le")) {
    throw new Refused(sentence("files.locked"));
  }
  let total = 0;
  unzipSync(bytes, {
    filter: ({ originalSize }) => {
      total += originalSize;
      return false;
    },
  });
  if (total > limits.unpackedBytes) {
    throw new Refused(sentence("files.unpacksTooLarge", { bytes: total, limitBytes: limits.unpackedBytes }));
  }
}

/** The document, or the presentation, of an Office file. */
export function mainPart(bytes: Buffer, usualPath: string): Part {
  checkArchive(bytes);
  const unzipped = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/i.test(name) });
  const files = new Map(Object.entries(unzipped).map(([name, data]) => [name.toLowerCase(), data]));
  const main = new Part(files, "").ofType("officeDocument")[0] ?? new Part(files, usualPath);
  if (!main.root) throw new Error("The archive has no main part.");
  return main;
}

/** One XML file of an Office archive, and the way to those that it refers to. */
export class Part {
  readonly root: Element | undefined;
  readonly #files: Map<string, Uint8Array>;
  readonly #folder: string;
  readonly #relationships: Map<string | undefined, Element["attributes"]>;

  constructor(files: Map<string, Uint8Array>, path: string) {
    this.#files = files;
    this.#folder = posix.dirname(path);
    this.root = this.#parse(path);
    const listed = this.#parse(posix.join(this.#folder, "_rels", `${posix.basename(path)}.rels`));
    this.#relationships = new Map(listed?.children.map(({ attributes }) => [attributes.Id, attributes]));
  }

  /** A link's address. It is only ever shown. */
  address(id: string | undefined): string | undefined {
    const relationship = this.#relationships.get(id);
    return relationship?.TargetMode === "External" ? relationship.Target : undefined;
  }

  related(id: string | undefined): Part | undefined {
    const target = this.#relationships.get(id)?.Target;
    if (target === undefined) return undefined;
    return new Part(this.#files, posix.resolve("/", this.#folder, target).slice(1));
  }

  ofType(type: string): Part[] {
    const matching = [...this.#relationships.values()].filter(({ Type }) => Type?.endsWith(`/${type}`));
    return matching.flatMap(({ Id }) => this.related(Id) ?? []);
  }

  #parse(path: string): Element | undefined {
    const bytes = this.#files.get(path.toLowerCase());
    return bytes && parseXml(new TextDecoder().decode(bytes));
  }
}
