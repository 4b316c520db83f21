import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Example, ParsedAct } from "./web-protocol.js";

const examplesFolder = fileURLToPath(new URL("../../examples", import.meta.url));

/** The files that go with an example's request. */
export function attachmentsOf(example: string): { name: string; content: Buffer }[] {
  const folder = join(examplesFolder, example, "attachments");
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => ({
    name,
    content: readFileSync(join(folder, name)),
  }));
}

/** An example's request is sent with its files, unless the person brings their own. A command cannot carry any. */
export function withAttachments(examples: Example[], done: ParsedAct): ParsedAct {
  if (done.type !== "send" || done.files.length > 0) return done;
  const example = examples.find(({ request }) => done.text.includes(request));
  const files = (example ? attachmentsOf(example.name) : []).map(({ name, content }) => ({
    name,
    base64: content.toString("base64"),
  }));
  return files.length === 0 ? done : { ...done, files, text: done.text.replace(/^\/tiller\b/, "@Tiller") };
}
