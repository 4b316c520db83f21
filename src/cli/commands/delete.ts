import { SetupError } from "../../core/setup-error.js";
import { isDeletable } from "../../core/task.js";
import { deleteTask } from "../../runtime/deletion.js";
import { isScrubbed, scrubDeleted } from "../../runtime/tidying.js";
import { openStore } from "../../store/open.js";
import type { Scrubbed } from "../../store/store.js";
import type { Setup } from "../services.js";
import { findTask, type StoreLocation, readingTask } from "../data.js";
import { askForDeletion, deleterOf } from "../deletion.js";
import { readSetup } from "../setup.js";

export function deleteCommand(given: string): Promise<void> {
  const setup = readSetup();
  return readingTask(setup, given, async (store, task, place) => {
    const scrubbed = isDeletable(task) ? await tryToDelete(setup, place, task.id) : null;
    const left = await findTask(store, task.id);
    if (!left) {
      console.log(`Deleted the task ${task.id}. Its messages and files in Slack are untouched.`);
      if (scrubbed === "denied")
        console.log(
          "Redis does not let Tiller rewrite its files, so the text stays in them until your provider does.",
        );
      else if (!(await isScrubbed(store, task.id)))
        console.log(
          "Its text is still in the store's log, which a running Tiller will rewrite as soon as it can.",
        );
      return;
    }
    throw new SetupError(
      left.phase.name === "ended"
        ? `The task ${task.id} is still finishing some work: try again once Tiller has done it.`
        : `The task ${task.id} has not ended: accept or cancel it in its thread first.`,
    );
  });
}

/** Says how the scrubbing went, or gives null if a running server did the work. */
async function tryToDelete(
  { config, logger }: Setup,
  place: StoreLocation,
  id: string,
): Promise<Scrubbed | null> {
  const store = await openStore({ ...place, logger }).catch(async (error: unknown) => {
    if (!place.redisUrl && (await askForDeletion(place.dataDir, id))) return null;
    throw error;
  });
  if (!store) return null;
  try {
    await deleteTask(deleterOf(store, config), id);
    return await scrubDeleted(store);
  } finally {
    await store.close();
  }
}
