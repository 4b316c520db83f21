import { createHash } from "node:crypto";
import { z } from "zod";
import { clip } from "../core/kernel/decision.js";
import { BytesRef } from "../core/kernel/ref.js";
import type { StageSummary } from "../core/plan/stage.js";
import type { Constraint } from "../core/thread/constraints.js";
import type { Blobs } from "../store/blobs.js";
import { sentence, type Sentence } from "../text/sentence.js";
import { readTree } from "../workspace/tree.js";
import MarkdownIt from "markdown-it";

/** What a lesson says, before it is added to a channel's lessons. */
export const Note = z.object({
  source: z.enum(["answer", "rejection", "sendBack", "change", "stuck", "guidance", "reflection"]),
  body: z.string(),
});
export type Note = z.infer<typeof Note>;

const bodyLength = 400;
const maxReflections = 10;
const maxReflectionBytes = 100_000;

export function note(source: Note["source"], body: string): Note {
  return { source, body: clip(body, bodyLength) };
}

export function lessonText({ source, title, body }: Note & { title: string }): Sentence {
  return sentence(`lessons.${source}`, { title, body });
}

/** Equal for notes that differ only in case, spacing or the marks that end sentences. */
export function idOf({ body }: Note): string {
  const words = body
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[.!?,。]+(?=\s|$)|\s/gu, "");
  return createHash("sha256").update(words).digest("hex").slice(0, 16);
}

/** Words that only keep a conversation going, as people write them and as a model reports them. */
const chatter =
  /^(?:(?:i|we|i've|we've|it|it's|the|files?|is|are|was|has|have|been|just|now|see|here|above|below|uploaded|attached|sent|shared|done|thanks)\b[\s,.!]*)+$|^(?:文件|我)?(?:已经?)?(?:上传|发|传|见附件|见上)(?:了|好了)?[。！]?$/iu;

/**
 * Only a decision is worth a lesson. An assumption is Tiller's own guess, advice binds nobody, and
 * an answer that points to a file means nothing in another thread.
 */
export function noteOfConstraint({ source, about, text, advisory, attached }: Constraint): Note | null {
  if (source === "assumption" || advisory || attached || chatter.test(text.trim())) return null;
  return note(source, about === "" ? text : `${clip(about, bodyLength / 2)} → ${text}`);
}

const blockParser = new MarkdownIt().disable("inline");

/** The top-level items, each with the text of whatever is nested in it. */
function listItems(markdown: string): string[] {
  const items: string[][] = [];
  let open: string[] | null = null;
  for (const { type, level, content } of blockParser.parse(markdown, {})) {
    if (type === "list_item_open" && level === 1) items.push((open = []));
    else if (level === 0) open = null;
    else if (content !== "") open?.push(content);
  }
  return items.map((lines) => lines.join("\n"));
}

/** Each top-level list item of the documents that a `reflect` stage wrote. */
export async function reflections(blobs: Blobs, { from, to }: StageSummary): Promise<Note[]> {
  const earlier = new Map((await readTree(blobs, from)).map(({ path, blob }) => [path, blob]));
  const itemsOf = async (blob: BytesRef | null | undefined): Promise<string[]> => {
    const text = blob ? (await blobs.readBytes(blob)).toString("utf8", 0, maxReflectionBytes) : "";
    return listItems(text);
  };
  const items: string[] = [];
  for (const { path, blob, kind } of await readTree(blobs, to)) {
    if (kind !== "document" || blob === earlier.get(path) || items.length >= maxReflections) continue;
    const known = new Set(await itemsOf(earlier.get(path)));
    items.push(...(await itemsOf(blob)).filter((item) => item.trim() !== "" && !known.has(item)));
  }
  return items.slice(0, maxReflections).map((item) => note("reflection", item));
}
