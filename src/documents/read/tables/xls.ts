import CFB from "cfb";
import { sentence } from "../../../text/sentence.js";
import { Refused } from "../contents.js";

const records = { password: 0x2f, sheet: 0x85, cellFormat: 0xe0, end: 0x0a };
const shortDateFormat = 14;
const isEastAsianDate = (id: number): boolean => (id >= 27 && id <= 36) || (id >= 50 && id <= 58);

/**
 * Makes up for two things that hucre misses in `.xls` files. It gives whether each sheet is hidden,
 * and a copy in which East Asian date formats, which hucre takes for numbers, are the ordinary one.
 */
export function prepareXls(bytes: Buffer): { bytes: Buffer; hidden: boolean[] } {
  const container = CFB.read(bytes, { type: "buffer" });
  if (CFB.find(container, "EncryptedPackage")) throw new Refused(sentence("files.locked"));
  const entry = CFB.find(container, "Workbook");
  if (!entry) throw new Error("The file holds no workbook of Excel 97 or later.");
  const stream = Buffer.from(entry.content);
  const hidden: boolean[] = [];
  for (let at = 0; stream.readUInt16LE(at) !== records.end; at += 4 + stream.readUInt16LE(at + 2)) {
    const [record, data] = [stream.readUInt16LE(at), at + 4];
    if (record === records.password) throw new Refused(sentence("files.locked"));
    if (record === records.sheet) hidden.push((stream.readUInt8(data + 4) & 3) !== 0);
    if (record === records.cellFormat && isEastAsianDate(stream.readUInt16LE(data + 2))) {
      stream.writeUInt16LE(shortDateFormat, data + 2);
    }
  }
  entry.content = stream;
  return { bytes: CFB.write(container, { type: "buffer" }) as Buffer, hidden };
}
