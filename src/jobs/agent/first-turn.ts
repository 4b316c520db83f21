import type { Job } from "../../core/jobs.js";
import type { Model, Part } from "../../models/model.js";
import type { JobContext } from "../context.js";
import type { Image } from "../inputs/files.js";
import { taskInput } from "../inputs/task.js";
import type { Role } from "../prompts/library.js";
import { renderWithin } from "../prompts/token-cap.js";
import { modelJobOf } from "../table.js";

/** In a template, ends the part that other calls share. */
const stableMark = "<!-- stable above -->\n";
const maxImages = 8;
/** Anthropic refuses a request of over 32 MB, and Gemini one of over 20. The rest is left for the text. */
const maxImageBase64Bytes = 18_000_000;

/** Those that fit in one request, by path. */
async function imageParts({ blobs }: JobContext, images: Image[]): Promise<Map<string, Part>> {
  const parts = new Map<string, Part>();
  let left = maxImageBase64Bytes;
  for (const { path, mediaType, original } of images) {
    const base64 = (await blobs.readBytes(original)).toString("base64");
    if (base64.length > left) continue;
    left -= base64.length;
    parts.set(path, { type: "image", mediaType, base64 });
  }
  return parts;
}

export interface FirstTurn {
  parts: Part[];
  /** Those that were given to planning. */
  lessons: string[];
}

/** The message that a job opens with, from `inputs/<job>.md`. Null if it cannot be brought under `capTokens`. */
export async function firstTurn(
  context: JobContext,
  job: Job,
  role: Role,
  model: Model,
  capTokens: number,
): Promise<FirstTurn | null> {
  const { library } = context;
  const wanted = (await modelJobOf(job).images?.(context, job)) ?? [];
  const shown = await imageParts(context, wanted.slice(0, model.takesImages ? maxImages : 0));
  const input = {
    ...(await taskInput(context)),
    ...(await modelJobOf(job).input(context, job)),
    images: [...shown.keys()],
    unseenImages: wanted.map(({ path }) => path).filter((path) => !shown.has(path)),
  };
  const text = renderWithin(
    input,
    capTokens,
    (fitted) => library.render(job.kind, fitted),
    (bytes) => library.render("cut", { bytes, canRead: role.tools.includes("read") }),
  );
  if (text === null) return null;
  const at = text.indexOf(stableMark);
  const texts: Part[] =
    at < 0
      ? [{ type: "text", text }]
      : [
          { type: "text", text: text.slice(0, at), stable: true },
          { type: "text", text: text.slice(at + stableMark.length) },
        ];
  return {
    parts: [...texts, ...shown.values()],
    lessons: "lessons" in input ? (input.lessons as string[]) : [],
  };
}
