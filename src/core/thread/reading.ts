import { sentence } from "../../text/sentence.js";
import type { Answers } from "../jobs.js";
import { type Decision, post, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { dropJobs, isUnderWay, need } from "../kernel/scheduling.js";
import { discussed } from "./discussion.js";

/** Keeps the task's copy of its thread fresh. True once calls can rely on it, which for a request takes its digests too. */
export function advanceReading(d: Decision): boolean {
  const { task } = d;
  if (task.reread && !isUnderWay(task, "read")) {
    task.reread = false;
    need(d, { kind: "read" });
  }
  if (!task.material || isUnderWay(task, "read")) return false;
  if (task.phase.name !== "intake" && task.phase.name !== "quick") return true;
  const missing = task.material.digests.flatMap((digest, part) => (digest === null ? [part] : []));
  for (const part of missing.slice(0, d.policy.limits.stepsAtOnce)) need(d, { kind: "digest", part });
  return missing.length === 0;
}

export function threadRead(d: Decision, answer: Answers["read"]): void {
  const { material, parts, unreadable, noticed = [], names = {}, channel } = answer;
  const { task } = d;
  task.channel = channel;
  task.language ||= answer.language ?? "";
  if (task.material?.ref === material) return;
  dropJobs(d, ({ kind }) => kind === "digest");

  const reported = task.material?.reported ?? [];
  const files = unreadable.filter(({ name }) => !reported.includes(name));
  const answers = discussed(task).flatMap((reply) => reply.files);
  const asAnswer = files.some(({ id }) => id !== undefined && answers.includes(id));
  if (files.length > 0) post(d, { kind: "unreadable", files, asAnswer });
  const untold = noticed.filter(({ name }) => !reported.includes(name));
  if (untold.length > 0) post(d, { kind: "fileNotices", files: untold });
  // A thread grows at its end, so only the digest of its last part has to be paid for again.
  const kept = task.material?.digests.slice(0, -1) ?? [];
  task.material = {
    ref: material,
    digests: Array.from({ length: parts }, (_, part) => kept[part] ?? null),
    reported: [...unreadable, ...noticed].map(({ name }) => name),
    unreadable: unreadable.flatMap(({ id }) => id ?? []),
    names,
  };
}

export function digested(d: Decision, part: number, text: string): Fault | void {
  if (text.trim() === "") return invalid([sentence("rules.emptyDigest")]);
  sure(d.task.material, "material").digests[part] = storeBlob(d, text);
}
