import { expect, test } from "vitest";
import { japaneseFont, pdf, read } from "./fixtures.js";

const at = (x: number, y: number, text: string) => `BT /F 10 Tf ${x} ${y} Td (${text}) Tj ET `;
const lines = async (...file: Parameters<typeof pdf>) =>
  (await read("PDF", pdf(...file))).text.split(/\n+/).slice(1);

const rows = [
  ["Site", "Oct", "Nov", "Dec"],
  ["East", "120", "", "150"],
  ["West", "", "30", "45"],
];
const table = ["| Site | Oct | Nov | Dec |", "| East | 120 |  | 150 |", "| West |  | 30 | 45 |"];
const cells = (width: number) =>
  rows.flatMap((row, y) => row.map((text, x) => ({ x, drawn: at(50 + x * width, 700 - y * 30, text) })));

test("an empty cell keeps its place, in whichever order the cells were drawn", async () => {
  for (const order of [cells(60), cells(60).sort((a, b) => a.x - b.x)]) {
    expect(await lines(order.map(({ drawn }) => drawn).join(""))).toEqual(table);
  }
});

test("borders part cells that stand as close as words", async () => {
  const borders = [0, 1, 2, 3, 4].map((x) => `${49 + x * 24} 630 m ${49 + x * 24} 712 l S `);
  expect(await lines([...borders, ...cells(24).map(({ drawn }) => drawn)].join(""))).toEqual(table);
});

test("a heading set to the left is over figures set to the right", async () => {
  const drawn = at(50, 700, "Site") + at(120, 700, "Qty") + at(50, 685, "East") + at(150, 685, "7");
  expect(await lines(drawn)).toEqual(["| Site | Qty |", "| East | 7 |"]);
});

test("figures that nearly touch in a printed spreadsheet each stay under their heading", async () => {
  // Headings are set to the left and figures to the right. A digit is 5.56 wide, and a point half of that.
  const right = (end: number, y: number, text: string) =>
    at(end - 5.56 * text.length + (text.includes(".") ? 2.78 : 0), y, text);
  const row = (y: number, site: string, units: string, amount: string) =>
    at(50, y, site) + right(145, y, units) + right(192, y, amount);
  const headings = at(50, 700, "Site") + at(100, 700, "Units") + at(147, 700, "Amount");
  const drawn = row(687, "East", "12", "80.25") + row(674, "West", "1500", "15200.75");
  expect(await lines(headings + drawn + at(50, 661, "North") + at(167, 661, "1 200"))).toEqual([
    "| Site | Units | Amount |",
    "| East | 12 | 80.25 |",
    "| West | 1500 | 15200.75 |",
    "| North |  | 1 200 |",
  ]);
});

test("a column of prose is read to its end before the next", async () => {
  const column = (name: string) =>
    [1, 2, 3, 4, 5, 6].map((n) => `This is line ${n} of the ${name} column here`);
  const drawn = (x: number, name: string) =>
    column(name)
      .map((text, n) => at(x, 700 - n * 12, text))
      .join("");
  expect(await lines(drawn(50, "left") + drawn(300, "right"))).toEqual([
    ...column("left"),
    ...column("right"),
  ]);
});

test("bold made by overprinting is read once, and doubled letters twice", async () => {
  const bold = [0, 0.2, 0.4, 0.6].map((shift) => at(50 + shift, 700 + shift / 2, "Report 2200")).join("");
  const letters = at(54.44, 650, "l") + at(52.22, 650, "l") + at(50, 650, "i");
  expect(await lines(bold + letters)).toEqual(["Report 2200", "ill"]);
});

test("a form's values and a comment stand by their labels", async () => {
  const annotations = `<</Subtype/Widget/FT/Tx/T(amount)/V(1,250)/Rect[120 696 220 710]>>
<</Subtype/Widget/FT/Btn/T(paid)/V/Yes/AS/Yes/Rect[120 596 132 610]>>
<</Subtype/Text/T(Audit)/Contents(Check this)/Rect[120 496 132 510]>>`;
  expect(
    await lines(at(50, 700, "Amount") + at(50, 600, "Paid") + at(50, 500, "Note"), { annotations }),
  ).toEqual([
    'Amount   [Field "amount": 1,250]',
    'Paid   [Field "paid": ☒]',
    "Note   [Comment by Audit: Check this]",
  ]);
});

test("Japanese in a font that is not embedded is read", async () => {
  expect(await lines("BT /F 9 Tf 50 700 Td <65E5672C> Tj ET", { font: japaneseFont })).toEqual(["日本"]);
});

test("a picture and a scanned page are marked at their places and reported, and a blank page is not", async () => {
  const illustrated = `${at(50, 700, "Above")} q 200 0 0 100 50 550 cm /Picture Do Q ${at(50, 500, "Below")}`;
  const { text, notices } = await read("PDF", pdf([illustrated, "q 600 0 0 800 0 0 cm /Picture Do Q", " "]));
  expect(text.split(/\n+/)).toEqual([
    "[Page 1]",
    "Above",
    "[Picture not read]",
    "Below",
    "[Page 2]",
    expect.stringMatching(/scan.*not read/),
    "[Page 3]",
    "(blank)",
  ]);
  expect(notices).toEqual([expect.stringContaining("1 page with no text, 1 picture.")]);
});

test("text in a font that cannot be loaded does not vanish unmarked", async () => {
  const annotations = "<</Subtype/Text/Contents(Seen)/Rect[50 496 62 510]>>";
  const font = japaneseFont.replace(/\/CIDSystemInfo<<.*?>>/, "");
  const { notices } = await read("PDF", pdf("BT /F 9 Tf 50 700 Td <65E5> Tj ET", { font, annotations }));
  expect(notices).toEqual([expect.stringContaining("1 passage")]);
});

test("text whose font names no characters is marked, not passed on as nonsense", async () => {
  const font =
    "/Subtype/Type0/BaseFont/Own/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>/BaseFont/Own/FontDescriptor<</FontName/Own/Flags 4>>>>]";
  const annotations = "<</Subtype/Text/Contents(Seen)/Rect[50 496 62 510]>>";
  expect(
    await lines("BT /F 9 Tf 50 700 Td <00010002000300040005000600410042> Tj ET", { font, annotations }),
  ).toEqual(["[Text in an undecodable font not read]", "[Comment: Seen]"]);
});
