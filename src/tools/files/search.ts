import { z } from "zod";
import { type FileSet, maxFileBytes } from "../../workspace/file-set.js";
import { importBranch } from "../../workspace/git/commits.js";
import { tryGit } from "../../workspace/git/git.js";
import { withScratch } from "../../workspace/git/scratch.js";
import { asUtf8, inOtherEncodings } from "../../workspace/other-encodings.js";
import { isWithin } from "../../workspace/paths.js";
import { threadFolder } from "../../workspace/workspace.js";
import { answer, defineTool, refusal, workspacePath } from "../tool.js";
import { missing } from "./access.js";

const maxMatches = 100;
const maxMatchCharacters = 240;
const searchTimeoutMs = 10_000;

/** The pattern runs in git's process under a time limit, so no pattern can stall Tiller. */
export const searchTool = defineTool({
  name: "search",
  input: { pattern: z.string(), path: workspacePath },
  reach: "read",
  async run({ pattern, path }, { files, scratchFolder, signal }) {
    if (!/^[^\0]{1,2000}$/.test(pattern))
      return refusal("Give a pattern of 1 to 2,000 printable characters.");
    const paths = files.paths(path);
    if (paths.length === 0 && path !== "") return missing(files, path);
    const matches: string[] = [];
    let isPartial = false;
    for await (const group of groupsOf(files, paths)) {
      signal.throwIfAborted();
      const { exitCode, stdout, stderr } = await withScratch(scratchFolder, files.base, async (gitFolder) => {
        await importBranch(gitFolder, "files", { files, ...group });
        // The prefix lets `$` match before a carriage return.
        const args = [
          "grep",
          "-I",
          "--line-number",
          "--perl-regexp",
          "-e",
          `(*ANYCRLF)${pattern}`,
          "files",
          "--",
        ];
        return tryGit(gitFolder, args, { signal, timeoutMs: searchTimeoutMs, maxBytes: maxFileBytes });
      });
      if (exitCode === 1) continue;
      if (stdout.length === 0 && matches.length === 0) {
        return refusal(
          `The search failed (${stderr || "it took too long"}). Use a simpler regular expression, with a backslash before any literal ( [ { * + ? or |.`,
        );
      }
      if (stdout.length > 0)
        matches.push(
          ...stdout
            .toString()
            .trimEnd()
            .split(/\r?\n/, maxMatches + 1),
        );
      isPartial = matches.length > maxMatches || exitCode !== 0;
      if (isPartial) break;
    }
    if (matches.length === 0) return answer("No line matches.");
    const shown = matches.slice(0, maxMatches).map((match) => {
      const line = match.slice("files:".length);
      return line.length > maxMatchCharacters ? `${line.slice(0, maxMatchCharacters)} [line cut]` : line;
    });
    return answer(
      [...shown, ...(isPartial ? ["[There may be more. Narrow the pattern or the path.]"] : [])].join("\n"),
    );
  },
});

/** The thread's files a few at a time, since together they can be hundreds of megabytes, then all the others. */
async function* groupsOf(
  files: FileSet,
  paths: string[],
): AsyncGenerator<{ paths: string[]; substitutes: Map<string, Buffer> }> {
  const attached = paths.flatMap((path) => {
    const version = isWithin(path, threadFolder) && files.version(path);
    return version ? [{ path, version }] : [];
  });
  for await (const batch of files.contents(attached)) {
    const substitutes = new Map(batch.map(({ path, bytes }) => [path, bytes]));
    yield { paths: [...substitutes.keys()], substitutes };
  }
  const own = paths.filter((path) => !isWithin(path, threadFolder));
  if (own.length > 0) yield { paths: own, substitutes: asUtf8(await inOtherEncodings(files, own)) };
}
