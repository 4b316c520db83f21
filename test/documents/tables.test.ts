import { writeXlsx } from "hucre";
import { describe, expect, test } from "vitest";
import { read, xls } from "./fixtures.js";

const tidy = "Date,Site,Code,Amount\n2026-01-05,East,007,1234.5\n2026-01-20,West,012,-30\n";

describe("a delimited text", () => {
  test("gets no second copy if it is tidy already", async () => {
    for (const saved of [tidy, tidy.replaceAll("\n", "\r\n"), "Name\nAnn\n\n"]) {
      expect(await read("CSV", saved)).toMatchObject({ text: saved, tables: [], notices: [] });
    }
  });

  test.for([
    "Date;Site;Code;Amount\r\n05.01.2026;East;007;1.234,5\r\n20.01.2026;West;012;-30\r\n",
    'Date,Site,Code,Amount\n1/5/26,East,007,"$1,234.5"\n1/20/26,West,012,($30)\n',
    "sep=|\nDate|Site|Code|Amount\n05/01/2026|East|007|1\u00a0234,5 €\n20/01/2026|West|012|−30 €\n",
    "Date\tSite\tCode\tAmount\r2026年1月5日\t East \t007\t1234.5\r2026/1/20 0:00\tWest\t012\t-30",
    'Sales,,,,\nPeriod:,January,net,,\n\nDate,Site,Code,Amount,\n5-Jan-26,East,007,1234.5,\n,,,,\n"January 20, 2026",West,012,-30,\nTotal,,,1204.5,\nSource: till\n',
    "Date,Site,Code,Amount\n,,-,$\n2026-01-05,East,007,1234.5\n2026-01-20,West,012,-30\n",
    "Date,Site,Code,Amount\n,,,-\n2026-01-05,East,007,1234.5\n2026-01-20,West,012,-30\n",
    `\`\`\`csv\n${tidy}\`\`\`\n`,
  ])("gives the same table when saved as %j", async (saved) => {
    expect(await read("CSV", saved)).toMatchObject({ text: saved, tables: [{ csv: tidy }], notices: [] });
  });

  test("reads a count of days as a date only under a date's heading, and says so", async () => {
    expect(await read("CSV", "订单日期,Update\n46027,46027\n,46028\n46042.5,46029\n")).toMatchObject({
      tables: [{ csv: "订单日期,Update\n2026-01-05,46027\n,46028\n2026-01-20 12:00:00,46029\n" }],
      notices: [expect.stringContaining("46027 in row 2 was read as the date 2026-01-05")],
    });
  });

  test("says what it left out", async () => {
    const { tables } = await read("CSV", "Stock\nItem,Count,Bin\nPen,2,A\n合计,2,\n");
    expect(tables[0]?.about).toMatch(/above the data: row 1: Stock.*below the data: row 4: 合计 \| 2/);
  });

  test.for<[string, RegExp]>([
    ["Day;n\n01/02/2026;1\n03/04/2026;2\n", /"Day".*01\/02\/2026 in row 2.*day or the month/],
    ["Item;Cost\na;12\nb;1.234\n", /"Cost".*1\.234 in row 3.*thousands or decimals/],
    ["Item;Cost\na;$12\nb;€5\n", /"Cost".*mix/],
  ])("does not guess at %j", async ([saved, notice]) => {
    const { tables, notices } = await read("CSV", saved);
    expect(tables[0]?.csv).toBe(saved.replaceAll(";", ","));
    expect(notices).toEqual([expect.stringMatching(notice)]);
  });

  test("settles a doubtful column by another, or else says what it assumed", async () => {
    expect(await read("CSV", "a;b\n1.234;0,5\n")).toMatchObject({
      tables: [{ csv: "a,b\n1234,0.5\n" }],
      notices: [],
    });
    expect((await read("CSV", 'a,b\n"1,234",5\n')).notices).toEqual([
      expect.stringContaining("read as 1234"),
    ]);
  });

  test.for(["a,b\n1,2\n3,4,5\n", 'a,b\n1,2\n"3,4\n5,6\n'])("names the row that breaks %j", async (saved) => {
    expect(await read("CSV", saved)).toMatchObject({
      text: saved,
      tables: [],
      notices: [expect.stringContaining("Row 3")],
    });
  });

  test("loses no row where the parser's chunks meet", async () => {
    const { tables, notices } = await read("CSV", `a;b\n${'"one\nand ""two""";1,5\n'.repeat(60_000)}`);
    expect(notices).toEqual([]);
    expect(tables[0]?.csv === `a,b\n${'"one\nand ""two""",1.5\n'.repeat(60_000)}`).toBe(true);
  });
});

describe("a workbook", () => {
  const workbook = async (options: Parameters<typeof writeXlsx>[0]) =>
    read("Excel", Buffer.from(await writeXlsx(options)));
  const merge = (startRow: number, startCol: number, endRow: number, endCol: number) => ({
    startRow,
    startCol,
    endRow,
    endCol,
  });

  test.for(["1900", "1904"] as const)(
    "gives each sheet as a table, with dates from %s",
    async (dateSystem) => {
      const rows = [
        ["Sales"],
        [],
        ["Date", "Site", "Code", "Amount"],
        [new Date("2026-01-05"), "East", "007", 1234.5],
        [new Date("2026-01-20"), "West", "012", null],
      ];
      const cells = new Map([["4,3", { formula: "-10*3", formulaResult: -30 }]]);
      const { text, tables, notices } = await workbook({
        dateSystem,
        sheets: [
          { name: "明细", rows, cells, merges: [merge(0, 0, 0, 3)] },
          { name: "Rates", rows: [["Rate"], [0.1 + 0.2]], hidden: true },
        ],
      });
      expect(tables).toMatchObject([
        { name: "明细", csv: tidy, about: expect.stringContaining("row 1: Sales.") },
        { name: "Rates", csv: "Rate\n0.3\n", about: expect.stringContaining("hidden") },
      ]);
      expect(text).toMatch(/^Sheets: "明细", "Rates" \(hidden\)[^]*2026-01-05,East/);
      expect(notices).toEqual([]);
    },
  );

  test("repeats merged labels, joins a header's two rows, and counts a merged number once", async () => {
    const rows = [
      ["Site", "Q1", null],
      [null, "In", "Out"],
      ["East", 5, 9],
      [null, 6, null],
    ];
    const merges = [merge(0, 0, 1, 0), merge(0, 1, 0, 2), merge(2, 0, 3, 0), merge(2, 2, 3, 2)];
    const { tables } = await workbook({ sheets: [{ name: "a", rows, merges }] });
    expect(tables).toMatchObject([
      { csv: "Site,Q1 In,Q1 Out\nEast,5,9\nEast,6,\n", about: expect.stringContaining("C3:C4") },
    ]);
  });

  test("does not pass a formula with no saved value for an empty cell", async () => {
    const cells = new Map([["1,1", { formula: "A2*2" }]]);
    const { tables, notices } = await workbook({
      sheets: [
        {
          name: "a",
          rows: [
            ["x", "y"],
            [1, null],
          ],
          cells,
        },
      ],
    });
    expect(tables[0]?.csv).toBe("x,y\n1,#NOT_CALCULATED\n");
    expect(notices).toEqual([expect.stringContaining("B2")]);
  });

  test.for<[number, number, string]>([
    [46027, 31, "2026-01-05"],
    [46027.5, 22, "2026-01-05 12:00:00"],
    [1.5, 46, "36:00:00"],
    [46027, 0, "46027"],
  ])("in .xls reads %d in format %i as %s, and marks a hidden sheet", async ([value, format, written]) => {
    expect((await read("Excel", xls("数值", value, format))).tables).toMatchObject([
      { name: "Old", csv: `数值\n${written}\n`, about: expect.stringContaining("hidden") },
    ]);
  });
});
