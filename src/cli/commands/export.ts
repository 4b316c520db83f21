import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { SetupError } from "../../core/setup-error.js";
import { exportTask } from "../../reports/export/export.js";
import { readingTask } from "../data.js";
import { readSetup } from "../setup.js";

export function exportCommand(given: string, { out = "." }: { out?: string }): Promise<void> {
  return readingTask(readSetup(), given, async (store, task) => {
    const page = await exportTask(store, task.id);
    if (page === null) throw new SetupError(`The task ${task.id} has just been deleted.`);
    if (out === "-") return void process.stdout.write(page);
    try {
      const isFolder = statSync(out, { throwIfNoEntry: false })?.isDirectory();
      const file = isFolder ? resolve(out, `tiller-${task.id}.html`) : resolve(out);
      // It holds every prompt, and so the whole thread.
      await writeFile(file, page, { mode: 0o600 });
      console.log(`Wrote ${file}`);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new SetupError(`${resolve(out)} cannot be written (${code}): give another place with --out.`);
    }
  });
}
