import { expect, test } from "vitest";
import type { Material } from "../../../src/core/thread/material.js";
import { say } from "../../../src/text/sentence.js";
import { readFiles } from "../../../src/slack/reading/files.js";
import { SlackFile } from "../../../src/slack/reading/message.js";
import { Blobs } from "../../../src/store/blobs.js";
import { listen, type Route, scriptedSlack } from "../scripted-slack.js";
import { docx, pdf, png } from "../../documents/fixtures.js";

/** Reads files whose download is `served`, and gives each one's text or the reason why there is none. */
async function read(served: Buffer | Route, ...files: object[]) {
  const slack = await scriptedSlack({
    file: Buffer.isBuffer(served) ? (_, response) => void response.end(served) : served,
    moved: (_, response) => void response.end("moved here"),
    "files.info": ({ file }) => ({
      file: { id: file, name: "full.txt", url_private: `${slack.origin}/file` },
    }),
  });
  const blobs = new Blobs(slack.store, "task");
  const listed = files.map((file, id) =>
    SlackFile.parse({ id: `F${id}`, url_private: `${slack.origin}/file`, ...file }),
  );
  const { attachments, unreadable } = await readFiles(
    await slack.connect(),
    listed,
    blobs,
    new AbortController().signal,
  );
  const ref = attachments[0]?.text;
  const text = ref ? (await blobs.readBytes(ref)).toString() : null;
  return {
    attachments,
    text,
    reason: unreadable[0] && say(unreadable[0].reason),
    downloads: slack.count("file"),
  };
}

const csv = 'Ville;Montant\r\nBesançon;"1 234,50 €"\r\n';

test("a CSV as a spreadsheet saves it arrives intact, less its byte-order mark", async () => {
  const file = { name: "a.csv", mimetype: "application/vnd.ms-excel" };
  expect(await read(Buffer.from(`\uFEFF${csv}`), file)).toMatchObject({ text: csv });
});

test.for<[string, string, Buffer, RegExp]>([
  ["UTF-16 with no mark", "a.txt", Buffer.from("plain", "utf16le"), /UTF-16.*Save it as UTF-8/],
  [
    "an unknown type",
    "a.bin",
    Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0xfd]),
    /cannot read this type/,
  ],
  ["an empty file", "a.txt", Buffer.alloc(0), /empty/],
  ["a scan", "a.pdf", pdf("0 0 9 9 re f"), /no text.*OCR/],
  ["a damaged PDF", "a.pdf", Buffer.from("%PDF-1.4 and no more"), /damaged/],
  ["a damaged Word file", "a.docx", Buffer.from("PK"), /damaged/],
  ["a false image", "a.png", Buffer.from("words"), /not a PNG/],
  ["a long screenshot", "a.png", png(900, 8001), /900 by 8001 pixels/],
  ["a heavy image", "a.png", Buffer.concat([png(9, 9), Buffer.alloc(4 << 20)]), /up to 3.75 MB/],
  ["more bytes than Slack stated", "a.txt", Buffer.alloc(21 << 20, "a"), /limit is 20 MB/],
])("%s is named with the reason", async ([, name, bytes, reason]) => {
  const result = await read(bytes, { name });
  expect(result.reason).toMatch(reason);
  expect(result.attachments).toEqual([]);
});

test.for<[object, RegExp]>([
  [{ mode: "tombstone" }, /deleted/],
  [{ file_access: "access_denied" }, /does not let/],
  [{ is_external: true }, /outside Slack/],
  [{ name: "a.numbers" }, /Excel workbook/],
  [{ name: "a.mp4", mimetype: "video/mp4" }, /cannot read this type/],
  [{ name: "a.txt", size: 25 << 20 }, /25 MB.*limit is 20 MB/],
  [{ mode: "email", plain_text: "Hi", attachments: [{ filename: "a.pdf" }] }, /inside an email/],
])("%j is named without a download", async ([file, reason]) => {
  expect(await read(Buffer.from("x"), file)).toMatchObject({
    reason: expect.stringMatching(reason),
    downloads: 0,
  });
});

test("PDF, Word and code give their text", async () => {
  expect((await read(pdf("BT /F 12 Tf 9 9 Td (Three days) Tj ET"), { name: "a.pdf" })).text).toBe(
    "[Page 1]\nThree days",
  );
  const word = docx("<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Congé</w:t></w:r></w:p></w:tc></w:tr></w:tbl>");
  expect((await read(word, { name: "a.docx" })).text).toContain("| Congé |");
  expect((await read(Buffer.from("let a;"), { name: "a.ts", mimetype: "video/mp2t" })).text).toBe("let a;");
});

test("a small PDF that expands past the memory limit is stopped and named", async () => {
  expect((await read(pdf(Buffer.alloc(900 << 20)), { name: "a.pdf" })).reason).toMatch(/768 MB of memory/);
});

test("an image's type comes from its bytes", async () => {
  const { attachments } = await read(png(9, 9), { name: "photo.jpg", mimetype: "image/jpeg" });
  expect(attachments).toMatchObject([{ mediaType: "image/png", text: null }]);
});

test("a stub from a shared channel is looked up", async () => {
  expect(await read(Buffer.from("found"), { file_access: "check_file_info", url_private: "" })).toMatchObject(
    {
      attachments: [{ name: "full.txt" }],
      text: "found",
    },
  );
});

test("a login page is told from an uploaded page", async () => {
  const page: Route = (_, response) =>
    void response.writeHead(200, { "content-type": "text/html" }).end("<html>");
  expect((await read(page, { name: "a.html", size: 900 })).reason).toMatch(/login.*files:read/);
  expect((await read(page, { name: "a.html", size: 6 })).text).toBe("<html>");
});

test("redirects are followed within Slack, and never out of it", async () => {
  let visits = 0;
  const elsewhere = await listen((_, response) => response.end(String(++visits)));
  const to =
    (location: string): Route =>
    (_, response) =>
      void response.writeHead(302, { location }).end();
  expect((await read(to("/moved"), { name: "a.txt" })).text).toBe("moved here");
  expect((await read(to("/file"), { name: "a.txt" })).reason).toMatch(/no working address/);
  expect((await read(to(elsewhere), { name: "a.txt" })).reason).toMatch(/outside Slack/);
  expect((await read(to("/moved"), { name: "a.txt", url_private: elsewhere })).reason).toMatch(
    /outside Slack/,
  );
  expect(visits).toBe(0);
});

test("a download that fails once is tried again", async () => {
  let tries = 0;
  const flaky: Route = (_, response) => void response.writeHead(tries++ === 0 ? 503 : 200).end("second");
  expect((await read(flaky, { name: "a.txt" })).text).toBe("second");
});

test("a later read downloads only what is new, edited or was not downloaded", async () => {
  let isDown = true;
  const slack = await scriptedSlack({
    file: (_, response) => void response.end("a;b\n1;2\n"),
    late: (_, response) => void response.writeHead(isDown ? 404 : 200).end("late"),
  });
  const [api, signal] = [await slack.connect(), new AbortController().signal];
  const file = (id: string, name: string, more = {}) =>
    SlackFile.parse({ id, name, url_private: `${slack.origin}/file`, ...more });
  const readAfter = async (earlier: Material | null, ...listed: SlackFile[]): Promise<Material> => {
    const blobs = new Blobs(slack.store, "task");
    return {
      thread: blobs.addBytes(Buffer.alloc(0)),
      ...(await readFiles(api, listed, blobs, signal, earlier)),
    };
  };
  const [table, damaged] = [file("F2", "a.csv"), file("F3", "b.pdf")];
  const late = file("F4", "c.txt", { url_private: `${slack.origin}/late` });

  const first = await readAfter(null, file("F1", "a.csv"), table, damaged, late);
  expect(first.unreadable.map(({ name }) => name)).toEqual(["b.pdf", "c.txt"]);
  // Each file is in the store before the read ends, and so need not stay in memory.
  const stored = await new Blobs(slack.store, "task").readBytes(first.attachments[1]!.tables[0]!.csv);
  expect(stored.toString()).toBe("a,b\n1,2\n");

  isDown = false;
  const second = await readAfter(first, table, damaged, late);
  expect(slack.count("file")).toBe(3);
  expect(second.attachments).toMatchObject([{ ...first.attachments[1], name: "a.csv" }, { name: "c.txt" }]);
  expect(second.unreadable).toEqual([first.unreadable[0]]);

  await readAfter(second, file("F2", "a.csv", { updated: 5 }));
  expect(slack.count("file")).toBe(4);
});

test("names are safe and distinct", async () => {
  const files = ["../../a.txt", "Plan.txt", "plan.txt", "計画\n.txt", ".."].map((name) => ({ name }));
  const { attachments } = await read(Buffer.from("x"), ...files);
  expect(attachments.map(({ name }) => name)).toEqual([
    "_.._a.txt",
    "Plan.txt",
    "plan-2.txt",
    "計画_.txt",
    "file",
  ]);
});
