import type { Decision } from "../kernel/decision.js";
import { dropJobs, isUnderWay } from "../kernel/scheduling.js";
import { filesNamed, steer } from "./steering.js";
import { awaitsListening } from "./unread.js";

/**
 * A decider's file that came with no words is a change in itself: it may correct what finished work
 * rests on, and no model could tell that from its name. It takes its turn among the unread messages.
 */
export function advanceUploads(d: Decision): void {
  const { task } = d;
  if (task.material === null || isUnderWay(task, "read")) return;
  for (let [first] = task.unread; first?.onlyFiles && !awaitsListening(task, first); [first] = task.unread) {
    task.unread.shift();
    // The thread has been told about a file that could not be read.
    if (filesNamed(task, first).length === 0) continue;
    if (task.brief || task.phase.name === "ended") steer(d, first, { constraint: "", alters: "nothing" });
    // Nothing has been made yet, so it is enough that the request is read again with the file.
    else dropJobs(d, ({ kind }) => kind === "intake" || kind === "quick");
  }
}
