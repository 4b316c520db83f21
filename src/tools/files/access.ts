import { posix } from "node:path";
import type { FileKind } from "../../core/step/tree.js";
import { type Decoded, decode, encode } from "../../workspace/encoding.js";
import { type FileSet, isRegular, maxFileBytes } from "../../workspace/file-set.js";
import { modes } from "../../workspace/git/mirror.js";
import { isWithin } from "../../workspace/paths.js";
import { permission } from "../../workspace/permission.js";
import { answer, refusal, type ToolResult } from "../tool.js";

export function missing(files: FileSet, path: string): ToolResult {
  const all = files.paths();
  if (path === "" || all.some((other) => isWithin(other, path))) {
    return refusal(`${path || "."} is a folder. Name one file in it; the list tool shows them.`);
  }
  const name = posix.basename(path).toLowerCase();
  const alike = all.filter((other) => posix.basename(other).toLowerCase() === name).slice(0, 5);
  const remedy = alike.length > 0 ? `Did you mean ${alike.join(" or ")}?` : "Use list to see what there is.";
  return refusal(`There is no ${path}. ${remedy}`);
}

/** A file that a model can read and edit, or why it cannot. */
export async function textFile(files: FileSet, path: string): Promise<Decoded | ToolResult> {
  const version = files.version(path);
  if (!version) return missing(files, path);
  if (version.mode === modes.submodule)
    return refusal(`${path} is a submodule, whose files are not fetched.`);
  const huge = refusal(
    `${path} is over ${maxFileBytes / 2 ** 20} MB, too large to open. Use search, or a command that prints part of it.`,
  );
  if ("bytes" in version && version.bytes > maxFileBytes) return huge;
  const bytes = await files.content(version);
  if (!isRegular(version)) {
    return refusal(
      `${path} is a symbolic link to ${bytes.toString()}. Links are not followed; name the real file.`,
    );
  }
  if (bytes.length > maxFileBytes) return huge;
  return (
    decode(bytes) ??
    refusal(`${path} is a binary file of ${bytes.length} bytes, not text. Only a command can work on it.`)
  );
}

export function put(files: FileSet, writes: FileKind | null, path: string, content: Decoded): ToolResult {
  if (path === "") return missing(files, path);
  const permitted = permission(files, path, writes);
  if ("problem" in permitted) return refusal(permitted.problem);
  const obstacle = files.obstacle(path);
  if (obstacle) {
    return refusal(
      `${obstacle} is in the way: one name cannot be both a file and a folder. Choose another path.`,
    );
  }
  const bytes = encode(content);
  if ("lacks" in bytes) {
    return refusal(
      `${path} is in ${content.encoding}, which has no ${JSON.stringify(bytes.lacks)}. Use an escape or another character.`,
    );
  }
  if (bytes.length > maxFileBytes) {
    return refusal(`A file may have at most ${maxFileBytes / 2 ** 20} MB. Split it into smaller ones.`);
  }
  const mode = (files.version(path) ?? files.base?.files.get(path))?.mode;
  files.write(path, bytes, permitted.kind, mode === modes.executable);
  return answer(`Wrote ${path} (${bytes.length} bytes).`);
}
