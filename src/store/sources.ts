import { createHash } from "node:crypto";
import { Source } from "../core/evidence/source.js";
import type { Task } from "../core/task.js";
import { Material } from "../core/thread/material.js";
import type { Blobs } from "./blobs.js";

/** A source as a tool hands it over. */
export type NewSource = Pick<Source, "kind" | "name" | "title"> & { text: string | null };

export function storeSource(blobs: Blobs, { text, ...source }: NewSource, readAtMs: number): Source {
  return { ...source, text: text === null ? null : blobs.addBytes(Buffer.from(text)), readAtMs };
}

/** A page's text is headed by its title and address, so that its file says where it came from. */
export function pageSource(address: string, { title, text }: { title: string; text: string }): NewSource {
  return { kind: "page", name: address, title, text: `${title}\n${address}\n\n${text}\n`.trimStart() };
}

/** The name of a page's file in the thread folder. */
export function pageFileName(address: string): string {
  const words = address.replace(/^https?:\/\/(www\.)?/, "").replaceAll(/[^a-z\d]+/gi, "-");
  const hash = createHash("sha256").update(address).digest("hex").slice(0, 8);
  return `page-${words.slice(0, 40).replace(/-$/, "")}-${hash}.txt`;
}

/** Newest first. The same text under the same name is kept once, with the last time that it was read. */
export function distinctSources(sources: Source[]): Source[] {
  const oldestFirst = sources.toSorted((a, b) => a.readAtMs - b.readAtMs);
  const byContent = new Map(
    oldestFirst.map((source) => [`${source.kind} ${source.name} ${source.text}`, source]),
  );
  return [...byContent.values()].sort((a, b) => b.readAtMs - a.readAtMs);
}

/** All that the task's tools have read, and the pages that were pasted in its thread. Newest first. */
export async function sourcesOf({ sources, material }: Task, blobs: Blobs): Promise<Source[]> {
  const lists = await Promise.all(sources.map((ref) => blobs.read(ref, Source.array())));
  const attachments = material ? (await blobs.read(material.ref, Material)).attachments : [];
  return distinctSources([...lists.flat(), ...attachments.flatMap(({ page }) => page ?? [])]);
}
