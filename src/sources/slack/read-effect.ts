import type { Answers } from "../../core/jobs.js";
import { JobFault } from "../../core/kernel/fault.js";
import type { Task } from "../../core/task.js";
import { digestAboveBytes, Material, partsOf } from "../../core/thread/material.js";
import type { SlackApi } from "../../slack/api.js";
import { Channels } from "../../slack/channels.js";
import { failureText } from "../../slack/failure-text.js";
import { namesById } from "../../slack/reading/files.js";
import { readThread } from "../../slack/reading/thread.js";
import { writtenIn } from "../../slack/reading/transcript.js";
import type { Blobs } from "../../store/blobs.js";
import { languageOf } from "../../text/languages.js";
import { sentence } from "../../text/sentence.js";
import { beginningOf } from "../beginning.js";
import type { Context } from "../context.js";
import { taskChannel } from "../start-task.js";

/** Does the `read` job. */
export async function readEffect(
  { api, tasks }: Context,
  task: Task,
  blobs: Blobs,
  signal: AbortSignal,
): Promise<Answers["read"]> {
  const { request } = await beginningOf(tasks.store, task.id);
  const earlier = task.material && (await blobs.read(task.material.ref, Material));
  const reading = await readThread(
    api,
    { channel: task.channel.id, thread: task.thread, request, earlier },
    blobs,
    signal,
  );
  if (!reading.ok) throw new JobFault(reading.fault);

  // Whether a channel is shared decides which repositories it may use, so no remembered answer will do.
  const info = task.thread === null ? null : await new Channels(api).info(task.channel.id);
  if (info && !info.ok && info.kind !== "refused") {
    const cause = sentence("reading.channelUnknown", { failure: failureText(info) });
    const retryAfterMs = info.kind === "limited" ? info.retryAfterMs : null;
    throw new JobFault({ kind: "passing", cause, retryAfterMs });
  }

  const material = await withScheduleFiles(api, task, reading.material, earlier, blobs, signal);
  const thread = await blobs.readBytes(material.thread);
  const bytes = thread.length;
  return {
    material: blobs.add(material),
    parts: bytes > digestAboveBytes ? partsOf(bytes) : 0,
    unreadable: material.unreadable,
    noticed: material.attachments.flatMap(({ name, notices }) =>
      notices.length > 0 ? { name, notices } : [],
    ),
    names: namesById(material),
    ...(task.language === "" && { language: languageOf(writtenIn(thread.toString())) }),
    channel: info?.ok ? taskChannel(info.value) : task.channel,
  };
}

/** A run also gets the files and links of the thread that its schedule was approved in, such as a template. Its own come first. */
async function withScheduleFiles(
  api: SlackApi,
  { run, channel }: Task,
  own: Material,
  earlier: Material | null,
  blobs: Blobs,
  signal: AbortSignal,
): Promise<Material> {
  if (!run?.origin) return own;
  const origin = await readThread(api, { channel: channel.id, thread: run.origin, earlier }, blobs, signal);
  if (!origin.ok && origin.fault.kind === "passing") throw new JobFault(origin.fault);
  // The schedule outlives that thread.
  if (!origin.ok) return own;
  const others = origin.material.attachments.filter(
    ({ name }) => !own.attachments.some((file) => file.name === name),
  );
  // A file is found again by its name, so one that is left out for its name must not be remembered.
  const kept = Object.entries(origin.material.fetched).filter(
    ([, name]) => others.some((file) => file.name === name) && !Object.values(own.fetched).includes(name),
  );
  return {
    ...own,
    fetched: { ...own.fetched, ...Object.fromEntries(kept) },
    attachments: [...own.attachments, ...others],
    links: [...origin.material.links, ...own.links],
  };
}
