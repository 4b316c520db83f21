import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { Copy } from "../../src/workspace/copies/copy.js";
import { temporaryRepository } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { startTask } from "../workspace/task.js";

const contentsOf = (folder: string) =>
  execFileSync("sh", ["-c", "find . | sort; find . -type l; grep -r '' . | sort"], {
    cwd: folder,
  }).toString();

it("resets a copy to what a new one would hold, whatever commands and trees came before", async () => {
  const { remote } = temporaryRepository({ a: "1", "b/a": "1", "b/b/a": "1", "b/b/b": "1" });
  const task = await startTask({ repository: { path: remote }, sandbox: "embedded" });
  const [parent, outside] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(outside, "a"), "outside");
  // Every folder then counts as settled, so that its names are read again only if its ctime moves.
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  onTestFinished(() => clock.mockRestore());
  const acts: Record<string, (path: string) => void> = {
    write: (path) => writeFileSync(path, "2"),
    remove: (path) => rmSync(path, { recursive: true }),
    move: (path) => renameSync(path, `${path}-moved`),
    folder: (path) => (rmSync(path, { recursive: true, force: true }), mkdirSync(path)),
    link: (path) => (rmSync(path, { recursive: true, force: true }), symlinkSync(outside, path)),
  };
  const path = fc.constantFrom("a", "a/a", "b", "b/a", "b/b", "b/c", "b/b/a", "b/b/b", "b/b/c", "c/a");
  const round = fc.record({
    edits: fc.array(fc.tuple(fc.boolean(), path), { maxLength: 3 }),
    commands: fc.array(fc.tuple(fc.constantFrom(...Object.keys(acts)), path), { maxLength: 3 }),
  });
  let copies = 0;
  const newCopy = () => new Copy(join(parent, String(copies++)), parent);
  const property = fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 3 }), async (rounds) => {
    const used = newCopy();
    for (const { edits, commands } of rounds) {
      const { files } = await task.workspaces.checkOut(task.workspace, null);
      for (const [removes, edited] of edits) {
        if (removes) for (const inner of files.paths(edited)) files.remove(inner, "code");
        else if (!files.obstacle(edited)) files.write(edited, Buffer.from("3"), "code", false);
      }
      const fresh = newCopy();
      await Promise.all([used.sync({ files }), fresh.sync({ files })]);
      expect(contentsOf(used.folder)).toBe(contentsOf(fresh.folder));
      expect(await used.look()).toEqual(new Map());
      // A tick of the file system's clock, which the start of a sandbox would take.
      await sleep(12);
      // The deepest first, so that none goes through a link that another made.
      for (const [act, name] of commands.toSorted(
        ([a, x], [b, y]) => y.length - x.length || (a < b ? 1 : -1),
      )) {
        try {
          acts[act](join(used.folder, name));
        } catch {
          // Nothing is there, or something of another kind.
        }
      }
      await used.look();
      await used.tidy();
      expect(used.isKnown).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
  expect(readdirSync(outside)).toEqual(["a"]);
});
