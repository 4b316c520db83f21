import { posix } from "node:path";
import { cutMiddle } from "./cut.js";
import type { FileSet } from "./file-set.js";
import { modes } from "./git/mirror.js";
import { isDependency, isWithin } from "./paths.js";

const maxCharacters = 12_000;
const maxOpened = 40;
const maxListCharacters = 2000;
const names = ["AGENTS.md", "CLAUDE.md"];

/** The repository's instruction files, the outermost first. Those that do not fit are only named. */
export async function instructionsOf(files: FileSet): Promise<string> {
  const depth = (path: string): number => path.split("/").length;
  const paths = files
    .paths()
    .filter((path) => names.includes(posix.basename(path)) && !isDependency(path))
    .filter((path) => !files.base?.submodules.some((folder) => isWithin(path, folder)))
    .sort((a, b) => depth(a) - depth(b));
  const sections: string[] = [];
  const unread = paths.slice(maxOpened);
  const known = new Set<string>();
  let room = maxCharacters;
  for (const path of paths.slice(0, maxOpened)) {
    const folder = posix.dirname(path);
    const whole = (await textOf(files, path)).trim();
    const text = sections.length === 0 ? cutMiddle(whole, maxCharacters) : whole;
    // One of a folder's two files is often a link to the other, or only includes it.
    if (/^(@(AGENTS|CLAUDE)\.md)?$/.test(text) || known.has(folder + whole)) continue;
    known.add(folder + whole);
    if (sections.length > 0 && text.length > room) unread.push(path);
    else {
      room -= text.length;
      sections.push(
        sections.length === 0 && folder === "."
          ? text
          : `--- ${path}, for the files in its folder ---\n${text}`,
      );
    }
  }
  if (unread.length > 0)
    sections.push(
      `--- Read these before you work in their folders ---\n${cutMiddle(unread.join("\n"), maxListCharacters)}`,
    );
  return sections.join("\n\n");
}

async function textOf(files: FileSet, path: string): Promise<string> {
  const version = files.version(path);
  const target =
    version?.mode === modes.link
      ? posix.join(posix.dirname(path), String(await files.content(version)))
      : path;
  return (await files.read(target))?.toString() ?? "";
}
