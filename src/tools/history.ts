import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { decode } from "../workspace/encoding.js";
import { tryGit } from "../workspace/git/git.js";
import { withScratch } from "../workspace/git/scratch.js";
import { answer, defineTool, refusal, workspacePath } from "./tool.js";

const maxCommits = 30;
const maxBlamedLines = 200;
const limits = { timeoutMs: 20_000, maxBytes: 2 ** 20 };

/** Git's log, show, diff and blame, for the base commit and what led to it. Other branches stay out of reach. */
export const historyTool = defineTool({
  name: "history",
  input: { view: z.enum(["log", "show", "diff", "blame"]), path: workspacePath, at: z.string() },
  reach: "read",
  async run({ view, path, at }, { files: { base }, scratchFolder, signal }) {
    if (!base) return refusal("There is no repository here, so there is no history.");
    return withScratch(scratchFolder, base, async (gitFolder) => {
      const git = (...args: string[]): ReturnType<typeof tryGit> =>
        tryGit(gitFolder, ["--literal-pathspecs", ...args], { ...limits, signal });
      const args =
        view === "blame" ? blame(base.commit, at) : { log, show, diff }[view](at || base.commit, base.commit);
      if (!args) return refusal('For blame, give the lines in at, such as "10-40".');
      if (view !== "blame" && at !== "") {
        const known =
          /^[\da-f]{4,40}$/i.test(at) &&
          (await git("merge-base", "--is-ancestor", at, base.commit)).exitCode === 0;
        if (!known)
          return refusal('at is not a commit of this branch. Give a hash from log, or "" for the newest.');
      }
      const { exitCode, stdout, stderr } = await git(...args, "--", ...(path === "" ? [] : [path]));
      if (exitCode !== 0 && stdout.length === 0)
        return refusal(`Git could not answer: ${stderr || "it took too long"}`);
      return answer(readable(stdout) || "No commit touches that path.");
    });
  },
});

function log(commit: string): string[] {
  return ["log", `--max-count=${maxCommits}`, "--format=%h %as %an: %s", commit];
}

function show(commit: string): string[] {
  return ["show", "--format=%h %as %an%n%n%B", "--stat", "--patch", "--first-parent", commit];
}

function diff(since: string, commit: string): string[] {
  return ["diff-tree", "--stat", "--patch", "--find-renames", since, commit];
}

function blame(commit: string, lines: string): string[] | null {
  const range = /^([1-9]\d*)(?:\s*[-,]\s*([1-9]\d*))?$/.exec(lines.trim() || `1-${maxBlamedLines}`);
  return range && ["blame", "--date=short", "--root", `-L${range[1]},${range[2] ?? range[1]}`, commit];
}

/** One commit can hold files in several encodings, and its headings are UTF-8. A line alone is too short to detect. */
function readable(output: Buffer): string {
  const bytesOf = (line: string): Buffer => Buffer.from(line, "latin1");
  const files = output
    .toString("latin1")
    .replace(/\n$/, "")
    .split(/\n(?=diff --git )/);
  return files
    .flatMap((file) => {
      const lines = file.split("\n");
      const others = lines.filter((line) => !isUtf8(bytesOf(line)));
      const decoded = decode(bytesOf(others.join("\n")))
        ?.text.split("\n")
        .values();
      return lines.map(
        (line) => (isUtf8(bytesOf(line)) ? decode(bytesOf(line))?.text : decoded?.next().value) ?? "[binary]",
      );
    })
    .join("\n");
}
