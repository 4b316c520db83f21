interface Limit {
  limitBytes: number;
}

/** Rounded up, so that a size past a limit never reads the same as the limit. */
const megabytes = (bytes: number): string => `${Math.ceil((bytes / 2 ** 20) * 100) / 100} MB`;

/** Why an attached file could not be read. Each follows the file's name. */
export const files = {
  // Getting it from Slack
  inEmail: "It is inside an email. Upload it to this thread by itself.",
  notLookedUp: ({ failure }: { failure: string }): string =>
    `Tiller could not look it up: ${failure}. Upload a copy to this thread.`,
  deleted: "It was deleted.",
  hiddenByPlan: "Slack's plan hides files this old. Upload it again.",
  denied: "Slack does not let Tiller open it. Upload a copy to this thread.",
  external: "It is kept outside Slack. Upload a copy to this thread.",
  loginAsked:
    "Slack asked for a login instead of giving the file. Check that the app has the files:read scope, and upload the file to this thread.",
  downloadFailed: ({ attempts }: { attempts: number }): string =>
    `The download from Slack failed ${attempts} times. Upload the file again.`,
  downloadRefused: ({ status }: { status: number }): string =>
    `Slack would not give the file (HTTP ${status}). Upload it again.`,
  noAddress: "Slack gave no working address for it. Upload it again.",
  /** `bytes` is null for a download that ran past the size that Slack stated. */
  tooLarge: ({ bytes, limitBytes }: Limit & { bytes: number | null }): string =>
    `It is ${bytes === null ? "larger than Slack said" : megabytes(bytes)}, and the limit is ${megabytes(limitBytes)}. Upload the part that matters.`,

  // Its type and content
  empty: "It is empty.",
  unknownType:
    "Tiller cannot read this type of file. It reads UTF-8 text, code, CSV, JSON, PDF, Word (.docx), and PNG, JPEG, GIF and WebP images.",
  workbook: 'Tiller cannot read workbooks. Save the sheet as "CSV UTF-8" and upload that.',
  saveAsPdf: ({ extension }: { extension: string }): string =>
    `Tiller cannot read .${extension} files. Save it as PDF and upload that.`,
  notUtf8:
    'It is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8"; in Notepad, Encoding: UTF-8) and upload it again.',
  otherImage: "It is not a PNG, JPEG, GIF or WebP image. Save it as one and upload that.",
  imageTooHeavy: ({ bytes, limitBytes }: Limit & { bytes: number }): string =>
    `It is ${megabytes(bytes)}, and models take images of up to ${megabytes(limitBytes)}. Upload a smaller copy.`,
  imageTooWide: ({ width, height, limit }: { width: number; height: number; limit: number }): string =>
    `It is ${width} by ${height} pixels, and models take up to ${limit} a side. Upload a smaller copy.`,
  noText: "It has no text, and may be a scan. Upload it with text (OCR), or its pages as images.",
  locked: "It is locked with a password. Upload a copy without one.",
  fontsMissing:
    "Some of its text is in an East Asian font that Tiller cannot decode. Print it to a new PDF and upload that.",
  damaged: ({ format }: { format: string }): string =>
    `It is damaged, locked, or not really a ${format} file. Save it again and upload that.`,
  tooMuchText: ({ limitBytes }: Limit): string =>
    `It holds more than ${megabytes(limitBytes)} of text. Upload the part that matters.`,
  tooCostly: ({ seconds, limitBytes }: Limit & { seconds: number }): string =>
    `Reading it takes more than ${seconds} seconds or ${megabytes(limitBytes)} of memory. Upload the part that matters.`,
  readerFailed: ({ format, exit }: { format: string; exit: string }): string =>
    `The ${format} reader did not run (${exit}). Paste the text instead.`,
};
