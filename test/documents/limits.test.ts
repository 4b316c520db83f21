import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { readDocument } from "../../src/documents/read/document.js";
import { compoundFile, read, zip } from "./fixtures.js";

const officeFormats = ["Word", "Excel", "PowerPoint"] as const;

test("an archive that unpacks to far more is refused by its directory", async () => {
  const archive = zip({ "a.xml": randomBytes(200_000) });
  const unpackedSizeAt = archive.lastIndexOf("PK\x01\x02") + 24;
  archive.writeUInt32LE(160 * 2 ** 20, unpackedSizeAt);
  for (const format of officeFormats)
    await expect(read(format, archive)).rejects.toThrow(/unpacks to 160 MB/);
});

test.for(officeFormats)("a locked %s file is told from a damaged one", async (format) => {
  await expect(read(format, compoundFile("EncryptedPackage", Buffer.alloc(9)))).rejects.toThrow(/password/);
  await expect(read(format, zip({ "a.xml": "<a/>" }))).rejects.toThrow(/damaged/);
});

test("an abort ends the reading", async () => {
  const stop = new AbortController();
  const reading = readDocument("a.csv", Buffer.from("a;b\n1;2\n"), stop.signal);
  stop.abort(new Error("Cancelled"));
  await expect(reading).rejects.toThrow("Cancelled");
});

test("a file without an extension goes by its media type", async () => {
  const document = await readDocument(
    "export",
    Buffer.from("a;b\n1;2\n"),
    new AbortController().signal,
    "text/csv",
  );
  expect(document).toMatchObject({ tables: [{ csv: "a,b\n1,2\n" }] });
});
