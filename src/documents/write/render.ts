import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { sentence, type Text } from "../../text/sentence.js";
import { limits } from "../limits.js";
import { inOwnProcess } from "../own-process.js";
import { Unrenderable } from "./unrenderable.js";
import type { Embedded } from "./word.js";
import type { SheetSource } from "./workbook.js";

/** All that a renderer gets. It opens nothing that the content names. */
export type Rendering =
  | { to: "docx"; markdown: string; embedded: Map<string, Embedded> }
  | { to: "xlsx"; sheets: SheetSource[] }
  | { to: "png"; spec: string; tables: Map<string, string> };

export type Rendered = { bytes: Uint8Array } | { problem: Text };

/** A file is rendered for its check, its review, its gate and the thread, all within minutes. */
const recent = new LRUCache<string, Buffer>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ length }) => length,
  ttl: 15 * 60_000,
  ttlAutopurge: true,
});

function keyOf(job: Rendering): string {
  const plain = function (this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key];
    if (original instanceof Uint8Array) return createHash("sha256").update(original).digest("hex");
    return original instanceof Map ? [...original] : value;
  };
  return createHash("sha256").update(JSON.stringify(job, plain)).digest("hex");
}

/** Throws `Unrenderable` with what the file's author can do about it. */
export async function render(job: Rendering, signal?: AbortSignal): Promise<Buffer> {
  const key = keyOf(job);
  const known = recent.get(key);
  if (known) return known;
  const outcome = await inOwnProcess<Rendered>("write/writer-process.js", job, signal);
  if (!("output" in outcome)) {
    throw new Unrenderable(
      outcome.tooCostly
        ? sentence("rendering.tooCostly", { seconds: limits.parseMs / 1000 })
        : sentence("rendering.failed", { said: outcome.exit }),
    );
  }
  if ("problem" in outcome.output) throw new Unrenderable(outcome.output.problem);
  const bytes = Buffer.from(outcome.output.bytes);
  recent.set(key, bytes);
  return bytes;
}
