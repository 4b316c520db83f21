import { crc32, deflateSync } from "node:zlib";

export const japaneseFont = `/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[
<</Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/FontDescriptor<</FontName/HeiseiMin-W3/Flags 6>>>>]`;

/** A one-page PDF around a content stream. Readers rebuild the cross-reference table that it lacks. */
export function pdf(content: string | Buffer, font = "/Subtype/Type1/BaseFont/Helvetica") {
  const stream = deflateSync(content, { level: 1 });
  const head = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
5 0 obj <</Type/Font${font}>> endobj
4 0 obj <</Length ${stream.length}/Filter/FlateDecode>> stream\n`;
  return Buffer.concat([
    Buffer.from(head),
    stream,
    Buffer.from("\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF"),
  ]);
}

/** A Word file: a zip archive whose one entry, stored uncompressed, is the document's body. */
export function docx(body: string) {
  const name = Buffer.from("word/document.xml");
  const data = Buffer.from(
    `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  );
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  const entry = Buffer.concat([Buffer.alloc(10), words(crc32(data), data.length, data.length, name.length)]);
  const local = Buffer.concat([words(0x04034b50), entry, name, data]);
  const central = Buffer.concat([words(0x02014b50), Buffer.alloc(2), entry, Buffer.alloc(14), name]);
  const end = Buffer.concat([
    words(0x06054b50, 0, 0x00010001, central.length, local.length),
    Buffer.alloc(2),
  ]);
  return Buffer.concat([local, central, end]);
}

/** The header of a PNG, which is all that gives its type and size. */
export function png(width: number, height: number) {
  const header = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header;
}
