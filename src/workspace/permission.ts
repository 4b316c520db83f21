import { isProse, isSource } from "../core/step/file-kinds.js";
import type { FileKind } from "../core/step/tree.js";
import { type FileSet, isRegular } from "./file-set.js";
import { isAutomation, isDependency, isManifest, isTest, isWithin } from "./paths.js";
import { threadFolder } from "./workspace.js";

/** Whether a role may write or remove a path, by tool or by command, and what the file then counts as. */
export function permission(
  files: FileSet,
  path: string,
  writes: FileKind | null,
): { kind: FileKind } | { problem: string } {
  if (writes === null) return { problem: "Your role only reads. Say what should change in your answer." };
  if (isWithin(path.toLowerCase(), threadFolder)) {
    return { problem: `${threadFolder}/ is read-only. Write your own file outside it.` };
  }
  const version = files.version(path);
  if (version && !isRegular(version)) {
    return {
      problem: `${path} is a symbolic link or a submodule, and cannot be changed. Change the real file.`,
    };
  }
  const submodule = files.base?.submodules.find((folder) => isWithin(path, folder));
  if (submodule)
    return { problem: `${submodule} is a submodule, and cannot be changed. A task changes one repository.` };
  if (!version && isDependency(path)) {
    return {
      problem: `${path} is among the installed dependencies, which cannot be changed. Change the manifest if you need another version.`,
    };
  }
  const current = files.entry(path)?.kind ?? version?.kind;
  if (current === "test" && writes !== "test") {
    return {
      problem: `${path} is the tester's file. Make the code pass it; if the test is wrong, report a gap.`,
    };
  }
  if (current === "code" && writes === "test") {
    if (isTest(path)) return { kind: "test" };
    return { problem: `${path} is not a test, and a tester changes only tests. Report the fault instead.` };
  }
  // A program is code whoever writes it, and so is a file that a repository's builds obey.
  const steersBuilds = files.base !== null && !isProse(path) && (isAutomation(path) || isManifest(path));
  const code = writes === "document" && (isSource(path) || steersBuilds);
  return { kind: current ?? (code ? "code" : writes) };
}
