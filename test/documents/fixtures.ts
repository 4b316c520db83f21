import { deflateSync } from "node:zlib";
import CFB from "cfb";
import { zipSync } from "fflate";
import type { Format } from "../../src/documents/read/formats.js";
import { parse } from "../../src/documents/read/parse.js";
import { say } from "../../src/text/sentence.js";

/** Reads in the test's own process, and gives the notices in English. A refusal is thrown. */
export async function read(format: Format, saved: Buffer | string) {
  const document = await parse(format, Buffer.from(saved));
  if (!document.ok) throw new Error(say(document.reason));
  return { ...document, notices: document.notices.map((notice) => say(notice)) };
}

export const japaneseFont = `/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[
<</Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
/FontDescriptor<</FontName/HeiseiMin-W3/Flags 6>>>>]`;

/** A PDF with a content stream for each page. Readers rebuild the cross-reference table that it lacks. */
export function pdf(
  pages: string | Buffer | string[],
  { font = "/Subtype/Type1/BaseFont/Helvetica", annotations = "" } = {},
) {
  const streams = [pages].flat().map((content) => deflateSync(content, { level: 1 }).toString("latin1"));
  const objects = streams.map(
    (stream, at) => `${10 + at} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${50 + at} 0 R
/Annots[${annotations}]/Resources<</Font<</F 3 0 R>>/XObject<</Picture 4 0 R>>>>>> endobj
${50 + at} 0 obj <</Length ${stream.length}/Filter/FlateDecode>> stream\n${stream}\nendstream endobj`,
  );
  const file = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[${streams.map((_, at) => `${10 + at} 0 R`).join(" ")}]/Count ${streams.length}>> endobj
3 0 obj <</Type/Font${font}>> endobj
4 0 obj <</Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8/Length 4>> stream\nabcd\nendstream endobj
${objects.join("\n")}
trailer <</Root 1 0 R>>\n%%EOF`;
  return Buffer.from(file, "latin1");
}

export function zip(files: Record<string, string | Uint8Array>) {
  const entries = Object.entries(files).map(([name, data]) => [
    name,
    typeof data === "string" ? Buffer.from(data) : data,
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** Each is an id, a type and a target. */
export function relationships(...listed: string[][]) {
  const entries = listed.map(
    ([id, type, target = ""]) =>
      `<Relationship Id="${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"${target.startsWith("https:") ? ' TargetMode="External"' : ""}/>`,
  );
  return `<Relationships>${entries.join("")}</Relationships>`;
}

/** A Word file. Each further part, such as `numbering`, has its name for its type and its id. */
export function docx(body: string, parts: Record<string, string> = {}) {
  const names = Object.keys(parts);
  return zip({
    "word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relationships(
      ["link", "hyperlink", "https://example.com/"],
      ...names.map((name) => [name, name, `${name}.xml`]),
    ),
    ...Object.fromEntries(names.map((name) => [`word/${name}.xml`, `<w:${name}>${parts[name]}</w:${name}>`])),
  });
}

/** An Excel 97 workbook of one hidden sheet, whose rows are a heading and a number in the given format. */
export function xls(heading: string, value: number, formatId: number) {
  const words = (...values: number[]) => Buffer.from(new Uint16Array(values).buffer);
  const record = (id: number, ...data: Buffer[]) =>
    Buffer.concat([words(id, Buffer.concat(data).length), ...data]);
  const globals = (sheetAt: number) =>
    Buffer.concat([
      record(0x809, words(0x600, 5)),
      record(0xe0, words(0, formatId)),
      record(0x85, words(sheetAt, 0), Buffer.from([1, 0, 3, 0]), Buffer.from("Old")),
      record(0x0a),
    ]);
  const sheet = [
    record(0x809, words(0x600, 16)),
    record(0x204, words(0, 0, 0, heading.length), Buffer.of(1), Buffer.from(heading, "utf16le")),
    record(0x203, words(1, 0, 0), Buffer.from(new Float64Array([value]).buffer)),
    record(0x0a),
  ];
  return compoundFile("Workbook", Buffer.concat([globals(globals(0).length), ...sheet]));
}

export function compoundFile(stream: string, content: Buffer): Buffer {
  const container = CFB.utils.cfb_new();
  CFB.utils.cfb_add(container, stream, content);
  return CFB.write(container, { type: "buffer" });
}

/** The header of a PNG, which is all that gives its type and size. */
export function png(width: number, height: number) {
  const header = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header;
}
