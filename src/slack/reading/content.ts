import { extname } from "node:path";
import { imageMeta } from "image-meta";
import { documentText } from "../../documents/document.js";
import { limits, megabytes, type Unread, unread } from "../../documents/limits.js";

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

const unknownType = unread(
  "Tiller cannot read this type of file. It reads UTF-8 text, code, CSV, JSON, PDF, Word (.docx), and PNG, JPEG, GIF and WebP images.",
);
const otherImage = unread("It is not a PNG, JPEG, GIF or WebP image. Save it as one and upload that.");
const notUtf8 = unread(
  'It is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8"; in Notepad, Encoding: UTF-8) and upload it again.',
);

/** What a file claims to be. One that cannot be read is refused here, before any download. */
export function formatOf(name: string, mediaType: string): Format | Unread {
  const extension = extname(name).slice(1).toLowerCase();
  if (extension === "pdf" || mediaType === "application/pdf") return "PDF";
  if (extension === "docx" || mediaType === wordType) return "Word";
  if (/^(xls[xmb]?|ods|numbers)$/.test(extension)) {
    return unread('Tiller cannot read workbooks. Save the sheet as "CSV UTF-8" and upload that.');
  }
  if (/^(doc|rtf|odt|pages|pptx?|odp)$/.test(extension)) {
    return unread(`Tiller cannot read .${extension} files. Save it as PDF and upload that.`);
  }
  if (/^(png|jpe?g|gif|webp)$/.test(extension) || /^image\/(?!svg)/.test(mediaType)) return "image";
  if (/^(txt|md|csv|tsv|json|log)$/.test(extension) || mediaType.startsWith("text/")) return "text";
  // TypeScript shares its extension with a video format, and is often labelled as one.
  return /^(audio|video)\/(?!mp2t)/.test(mediaType) ? unknownType : "other";
}

export async function contentOf(format: Format, bytes: Buffer, signal: AbortSignal): Promise<Content> {
  if (bytes.length === 0) return unread("It is empty.");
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
    return unread(
      `It is ${megabytes(bytes.length)}, and models take images of up to ${megabytes(limits.imageBytes)}. Upload a smaller copy.`,
    );
  }
  if (Math.max(width, height) > limits.imagePixels) {
    return unread(
      `It is ${width} by ${height} pixels, and models take up to ${limits.imagePixels} a side. Upload a smaller copy.`,
    );
  }
  return { ok: true, mediaType, text: null };
}
