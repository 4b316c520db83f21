import { imageMeta } from "image-meta";
import { limits, type Unread, unread } from "../../documents/limits.js";
import type { Contents } from "../../documents/read/contents.js";
import { readDocument } from "../../documents/read/document.js";
import { formatOf } from "../../documents/read/formats.js";
import { sentence } from "../../text/sentence.js";
import type { SlackFile } from "./message.js";

/** `text` is null for an image. */
type Content = ({ ok: true; mediaType: string; text: string | null } & Omit<Contents, "text">) | Unread;

const imageTypes: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
};

const otherImage = unread(sentence("files.otherImage"));

function isImage({ name, mimetype }: SlackFile): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(name) || /^image\/(?!svg)/.test(mimetype);
}

/** A file of a type that cannot be read is refused before any download. */
export function refusalByName(file: SlackFile): Unread | null {
  const format = formatOf(file.name, file.mimetype);
  return typeof format === "string" ? null : format;
}

export async function contentOf(file: SlackFile, bytes: Buffer, signal: AbortSignal): Promise<Content> {
  if (isImage(file) && bytes.length > 0) return imageContent(bytes);
  return readDocument(file.name, bytes, signal, file.mimetype);
}

/** Vendors refuse a whole request over one bad image, so the type comes from the bytes, not the name. */
function imageContent(bytes: Buffer): Content {
  let image: ReturnType<typeof imageMeta>;
  try {
    image = imageMeta(bytes);
  } catch {
    return otherImage;
  }
  const mediaType = imageTypes[image.type ?? ""];
  const { width, height } = image;
  if (!mediaType || !width || !height) return otherImage;
  if (bytes.length > limits.imageBytes) {
    return unread(sentence("files.imageTooHeavy", { bytes: bytes.length, limitBytes: limits.imageBytes }));
  }
  if (Math.max(width, height) > limits.imagePixels) {
    return unread(sentence("files.imageTooWide", { width, height, limit: limits.imagePixels }));
  }
  return { ok: true, mediaType, text: null, tables: [], notices: [] };
}
