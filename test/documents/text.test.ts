import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { read } from "./fixtures.js";

const samples: [name: string, codec: string, header: string, row: string][] = [
  ["GBK", "gbk", "地区,产品名称,金额", "华北,打印纸,12"],
  ["Big5", "big5", "地區,產品名稱,金額", "台北,影印紙,12"],
  ["Shift_JIS", "cp932", "地域,商品名,金額", "東京,コピー用紙,12"],
  ["EUC-KR", "euc-kr", "지역,상품명,금액", "서울,복사용지,12"],
  ["Windows-1251", "cp1251", "Регион,Товар,Сумма", "Москва,Бумага,12"],
  ["Windows-1252", "cp1252", "Région,Désignation,Coût en €", "Besançon,Papier glacé,12"],
  ["UTF-16", "utf-16le", "地区,Item,Amount", "North,Paper,12"],
  ["UTF-16", "utf-16be", "地区,Item,Amount", "North,Paper,12"],
];

test.for(samples)(
  "%s (%s) is read, and the thread is shown its first line",
  async ([name, codec, header, row]) => {
    // The second has nothing but its header to go by.
    for (const body of [`${row}\r\n`, "A1,B2,12\r\n".repeat(5000)]) {
      const text = `${header}\r\n${body}`;
      const document = await read("CSV", iconv.encode(text, codec, { addBOM: name === "UTF-16" }));
      expect(document.text).toBe(text);
      expect(document.notices).toEqual([expect.stringContaining(`${name}. Its first line is "${header}"`)]);
    }
  },
);

test("words that start far into a file decide its encoding, and are shown", async () => {
  const text = `id,note\n${"1,ok\n".repeat(80_000)}2,请在月底前提交季度报告\n`;
  const document = await read("text", iconv.encode(text, "gbk"));
  expect(document.text).toBe(text);
  expect(document.notices[0]).toMatch(/"id,note".*"2,请在月底前提交季度报告"/);
});

test("UTF-8 needs no notice", async () => {
  expect(await read("text", "\ufeff地区")).toMatchObject({ text: "地区", notices: [] });
});

test("bytes that fit no encoding are refused with the remedy", async () => {
  await expect(read("CSV", Buffer.from("a,b\n\x81 \x8d \x98 \xff,1", "latin1"))).rejects.toThrow(
    /cannot tell.*CSV UTF-8/,
  );
});

test("a few accented names in many rows do not pass for Chinese", async () => {
  const rows = Array.from({ length: 300 }, (_, i) => `${i},${["Genève", "Köln", "Málaga"][i % 3]},${i}.5\n`);
  const text = `Date,Région,Coût €\n${rows.join("")}`;
  expect(await read("CSV", iconv.encode(text, "cp1252"))).toMatchObject({ text });
});
