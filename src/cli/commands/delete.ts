import { SetupError } from "../../core/setup-error.js";
import { isDeletable } from "../../core/task.js";
import { deleteTask } from "../../runtime/deletion.js";
import { openStore } from "../../store/open.js";
import type { Setup } from "../services.js";
import { findTask, type Place, readingTask } from "../data.js";
import { askForDeletion, deleterOf } from "../deletion.js";
import { readSetup } from "../setup.js";

export function deleteCommand(given: string): Promise<void> {
  const setup = readSetup();
  return readingTask(setup, given, async (store, task, place) => {
    if (isDeletable(task)) await tryToDelete(setup, place, task.id);
    const left = await findTask(store, task.id);
    if (!left)
      return console.log(`Deleted the task ${task.id}. Its messages and files in Slack are untouched.`);
    throw new SetupError(
      left.phase.name === "ended"
        ? `The task ${task.id} is still finishing some work: try again once Tiller has done it.`
        : `The task ${task.id} has not ended: accept or cancel it in its thread first.`,
    );
  });
}

async function tryToDelete({ config, logger }: Setup, place: Place, id: string): Promise<void> {
  const store = await openStore({ ...place, logger }).catch(async (error: unknown) => {
    if (!place.redisUrl && (await askForDeletion(place.dataDir, id))) return null;
    throw error;
  });
  if (store) await deleteTask(deleterOf(store, config), id).finally(() => store.close());
}
