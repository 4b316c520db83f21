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

async function imagePart({ blobs }: JobContext, { mediaType, original }: Image): Promise<Part> {
  return { type: "image", mediaType, base64: (await blobs.readBytes(original)).toString("base64") };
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
  const images = wanted.slice(0, model.takesImages ? maxImages : 0);
  const input = {
    ...(await taskInput(context)),
    ...(await modelJobOf(job).input(context, job)),
    images: images.map(({ path }) => path),
    unseenImages: wanted.slice(images.length).map(({ path }) => path),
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
    parts: [...texts, ...(await Promise.all(images.map((image) => imagePart(context, image))))],
    lessons: "lessons" in input ? (input.lessons as string[]) : [],
  };
}
