import { extname } from "node:path";
import { imageMeta } from "image-meta";
import { documentText } from "../../documents/document.js";
import { limits, type Unread, unread } from "../../documents/limits.js";
import { sentence } from "../../text/sentence.js";

/** `text` is null for an image. */
export type Content = { ok: true; mediaType: string; text: string | null } | Unread;

/** `other` is read as text if it is text, since source code goes by too many names to list. */
export type Format = "PDF" | "Word" | "image" | "text" | "other";

const wordType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const imageTypes: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
};

const unknownType = unread(sentence("files.unknownType"));
const otherImage = unread(sentence("files.otherImage"));
const notUtf8 = unread(sentence("files.notUtf8"));

/** What a file claims to be. One that cannot be read is refused here, before any download. */
export function formatOf(name: string, mediaType: string): Format | Unread {
  const extension = extname(name).slice(1).toLowerCase();
  if (extension === "pdf" || mediaType === "application/pdf") return "PDF";
  if (extension === "docx" || mediaType === wordType) return "Word";
  if (/^(xls[xmb]?|ods|numbers)$/.test(extension)) {
    return unread(sentence("files.workbook"));
  }
  if (/^(doc|rtf|odt|pages|pptx?|odp)$/.test(extension)) {
    return unread(sentence("files.saveAsPdf", { extension }));
  }
  if (/^(png|jpe?g|gif|webp)$/.test(extension) || /^image\/(?!svg)/.test(mediaType)) return "image";
  if (/^(txt|md|csv|tsv|json|log)$/.test(extension) || mediaType.startsWith("text/")) return "text";
  // TypeScript shares its extension with a video format, and is often labelled as one.
  return /^(audio|video)\/(?!mp2t)/.test(mediaType) ? unknownType : "other";
}

export async function contentOf(format: Format, bytes: Buffer, signal: AbortSignal): Promise<Content> {
  if (bytes.length === 0) return unread(sentence("files.empty"));
  if (format === "image") return imageContent(bytes);
  if (format === "text" || format === "other") {
    const text = utf8Text(bytes);
    if (text !== null) return { ok: true, mediaType: "text/plain", text };
    return format === "text" ? notUtf8 : unknownType;
  }
  const parsed = await documentText(format, bytes, signal);
  return parsed.ok ? { ...parsed, mediaType: format === "PDF" ? "application/pdf" : wordType } : parsed;
}

function utf8Text(bytes: Buffer): string | null {
  // Zero bytes are valid UTF-8, but only binary files and UTF-16 have them.
  if (bytes.includes(0)) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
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
  return { ok: true, mediaType, text: null };
}
