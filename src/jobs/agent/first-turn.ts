import { stepById } from "../../core/kernel/decision.js";
import type { Job } from "../../core/kernel/effect.js";
import type { Model, Part } from "../../models/model.js";
import { readSpec } from "../../store/read-blobs.js";
import { digestInput, intakeInput, listenInput, mentionInput, quickInput } from "../inputs/conversation.js";
import { type Image, imagesOf } from "../inputs/files.js";
import { assessInput, doubtInput } from "../inputs/gate.js";
import { compensateInput, growInput, planInput } from "../inputs/planning.js";
import { reviewInput, screenInput, workInput } from "../inputs/step.js";
import { taskInput } from "../inputs/task.js";
import type { Role } from "../prompts/library.js";
import type { JobContext } from "../context.js";
import { renderWithin, tokensIn } from "../prompts/token-cap.js";

/** In a template, ends the part that other calls share. */
const stableMark = "<!-- stable above -->\n";
const maxImages = 8;

function inputFor(context: JobContext, job: Job): Promise<object> {
  switch (job.kind) {
    case "digest":
      return digestInput(context, job.part);
    case "intake":
      return intakeInput(context);
    case "quick":
      return quickInput(context);
    case "listen":
      return listenInput(context, job.holdId);
    case "mention":
      return mentionInput(context);
    case "plan":
      return planInput(context);
    case "grow":
      return growInput(context, job.step);
    case "compensate":
      return compensateInput(context, job.step);
    case "work":
      return workInput(context, job.step);
    case "screen":
      return screenInput(context, job.step);
    case "review":
      return reviewInput(context, job.step);
    case "doubt":
      return doubtInput(context);
    case "assess":
      return assessInput(context);
    default:
      throw new Error(`No role does a ${job.kind} job.`);
  }
}

async function imagesFor(context: JobContext, job: Job): Promise<Image[]> {
  if (job.kind === "intake" || job.kind === "quick") return imagesOf(context);
  if (job.kind !== "work" && job.kind !== "review") return [];
  const { inputs } = await readSpec(context.blobs, stepById(context.task, job.step));
  return (await imagesOf(context)).filter(({ path }) => inputs.includes(path));
}

async function imagePart({ blobs }: JobContext, { mediaType, original }: Image): Promise<Part> {
  return { type: "image", mediaType, base64: (await blobs.readBytes(original)).toString("base64") };
}

export interface FirstTurn {
  parts: Part[];
  /** Those that were given to planning. */
  lessons: string[];
}

/** The message that a job opens with, from `inputs/<job>.md`. Null if it cannot be brought under the role's cap. */
export async function firstTurn(
  context: JobContext,
  job: Job,
  role: Role,
  model: Model,
): Promise<FirstTurn | null> {
  const { library } = context;
  const wanted = await imagesFor(context, job);
  const images = wanted.slice(0, model.takesImages ? maxImages : 0);
  const input = {
    ...(await taskInput(context)),
    ...(await inputFor(context, job)),
    images: images.map(({ path }) => path),
    unseenImages: wanted.slice(images.length).map(({ path }) => path),
  };
  // A role with tools keeps half of its room for what they return.
  const cap = role.inputTokens / (role.tools.length > 0 ? 2 : 1) - tokensIn(role.system);
  const text = renderWithin(
    input,
    cap,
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
