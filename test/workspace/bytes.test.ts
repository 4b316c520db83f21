import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { decode, encode } from "../../src/workspace/encoding.js";
import { temporaryRepository } from "../support/repository.js";
import { edit, read, startTask, write } from "./task.js";

const encodings: Record<string, (text: string) => Buffer> = {
  "windows-1252": (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1"),
  "utf-16le": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "utf-16be": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "utf-8-marked": (text) => Buffer.from(`\ufeff${text}`),
};

async function taskWith(files: Record<string, Buffer | string>) {
  const task = await startTask({ repository: { path: temporaryRepository(files).remote } });
  return { ...task, bytes: (path: string) => task.workspaces.read(task.workspace, task.tree, path) };
}

describe("a file that is not plain UTF-8", () => {
  it.each(Object.entries(encodings))(
    "in %s is read, searched, edited and rewritten as itself",
    async (_, bytesOf) => {
      const task = await taskWith({ a: bytesOf("café 5 €\r\nx = 1\r\n") });
      const { results } = await task.batch([
        read("a"),
        ["search", { pattern: "^café.*€$", path: "." }],
        edit("a", "x = 1", "x = 2 // déjà"),
      ]);
      expect(results.slice(0, 2).map(({ output }) => output)).toEqual([
        "1\tcafé 5 €\n2\tx = 1\n",
        "a:1:café 5 €",
      ]);
      expect(await task.bytes("a")).toEqual(bytesOf("café 5 €\r\nx = 2 // déjà\r\n"));
      expect((await task.call(["diff", { path: "." }])).output).toMatch(
        / café 5 €\r\n-x = 1\r\n\+x = 2 .. déjà/,
      );
      expect((await task.batch([write("a", "café 5 €\nx = 1\n")])).tree).toBeNull();
    },
  );

  it("refuses a character that its encoding lacks", async () => {
    const task = await taskWith({ a: encodings["windows-1252"]("café\n") });
    const { tree, results } = await task.batch([edit("a", "café", "咖啡"), write("a", "→")]);
    expect(tree).toBeNull();
    expect(results.map(({ output }) => output)).toEqual([
      expect.stringContaining('no "咖"'),
      expect.stringContaining('no "→"'),
    ]);
  });

  it("in an unknown encoding takes only edits in ASCII", async () => {
    const eucJp = (code: string) => iconv.encode(`// 注文の合計金額を計算する\n${code}`, "euc-jp");
    const task = await taskWith({ a: eucJp("x = 1\n") });
    const { results } = await task.batch([write("a", "x = 2\n"), edit("a", "1", "é"), edit("a", "1", "2")]);
    expect(results.map(({ failed }) => failed)).toEqual([true, true, false]);
    expect(await task.bytes("a")).toEqual(eucJp("x = 2\n"));
  });

  it("gives back the same bytes, whatever follows each kind of opening", () => {
    const changed: string[] = [];
    for (const opening of ["4141", "fffe", "feff", "efbbbf"]) {
      for (let pair = 0; pair < 0x10000; pair += 7) {
        const bytes = Buffer.from(opening + pair.toString(16).padStart(4, "0"), "hex");
        const decoded = decode(bytes);
        const kept = decoded ? bytes.equals(encode(decoded) as Buffer) : bytes.includes(0);
        if (!kept) changed.push(bytes.toString("hex"));
      }
    }
    expect(changed).toEqual([]);
  });
});

describe("a double-byte file", () => {
  it.each([
    ["GBK", "计算订单的总价，包括税费", "总价", "金额"],
    ["Big5", "計算訂單的總價，包括稅費", "總價", "功能"],
    ["Shift_JIS", "注文の合計金額を計算する", "計算", "表示"],
    ["EUC-KR", "주문의 총 금액을 계산한다", "금액", "가격"],
  ])("in %s is read, searched, edited and rewritten as itself", async (encoding, comment, word, other) => {
    const text = `// ${comment}\r\nx = 1\r\n`;
    const task = await taskWith({ a: iconv.encode(text, encoding) });
    const { results } = await task.batch([
      read("a"),
      ["search", { pattern: word, path: "." }],
      ["history", { view: "blame", path: "a", at: "" }],
      edit("a", "x = 1", "x = 😀"),
      edit("a", word, other),
    ]);
    expect(results.slice(0, 4).map(({ output }) => output)).toEqual([
      expect.stringMatching(`Detected as ${encoding}.*\n1\t// ${comment}\n`),
      `a:1:// ${comment}`,
      expect.stringContaining(comment),
      expect.stringContaining('no "😀"'),
    ]);
    expect(await task.bytes("a")).toEqual(iconv.encode(text.replace(word, other), encoding));
    expect((await task.call(["diff", { path: "." }])).output).toContain(`-// ${comment}`);
    expect((await task.batch([write("a", `// ${comment}\nx = 1\n`)])).tree).toBeNull();
  });

  it("that re-encoding would change is read, and keeps its bytes through edits in ASCII", async () => {
    // The second code of ≒, which is otherwise 81e0. The last byte of 表 is a backslash.
    const twin = Buffer.from("8790", "hex");
    const file = (code: string) =>
      Buffer.concat([twin, iconv.encode(` 注文の合計金額を表示する\n${code}\n`, "cp932"), twin]);
    const task = await taskWith({ a: file("x = \\") });
    const { results } = await task.batch([
      read("a"),
      write("a", "x\n"),
      edit("a", "x", "合計"),
      edit("a", "\\", "12"),
    ]);
    expect(results[0].output).toContain("≒ 注文");
    expect(results.map(({ failed }) => failed)).toEqual([false, true, true, false]);
    expect(await task.bytes("a")).toEqual(file("x = 12"));
  });

  it.each([
    "l’été",
    "don’t",
    "// Größe",
    "São João",
    "año",
    "© Müller",
    "élève",
    "Ångström",
    "it’s “ok”",
    "°C",
    "µs",
  ])("is not seen in the Western %s", (text) =>
    expect(decode(iconv.encode(`${text}\n`, "cp1252"))?.text).toBe(`${text}\n`),
  );
});

it("keeps mixed line endings through an edit, and refuses to rewrite them", async () => {
  const task = await taskWith({ a: "a\r\nb\nc\r\nd\ne" });
  const { results } = await task.batch([
    edit("a", "a\nb\nc\nd\n", "a\nB\nc\nD\n"),
    write("a", "a\n"),
    read("a"),
  ]);
  expect(results[1].failed).toBe(true);
  expect(results[2].output).toContain("No newline at the end");
  expect((await task.bytes("a"))?.toString()).toBe("a\r\nB\nc\r\nD\ne");
});
