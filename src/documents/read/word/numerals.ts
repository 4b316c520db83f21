const romanValues = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});

function roman(count: number): string {
  const [letters, value] = romanValues.find(([, each]) => each <= count) ?? [];
  return value ? letters + roman(count - value) : "";
}

/** Word goes on from z with aa, bb, cc. */
const lettered =
  (alphabet: string) =>
  (count: number): string =>
    alphabet.charAt((count - 1) % alphabet.length).repeat(Math.ceil(count / alphabet.length));

const listed =
  (signs: string) =>
  (count: number): string =>
    signs[count - 1] ?? String(count);

const byDigit =
  (digits: string) =>
  (count: number): string =>
    String(count).replaceAll(/\d/g, (digit) => digits.charAt(Number(digit)));

/** 105 is 一百零五. `digits` starts at zero, and `units` at ten. */
function counted(count: number, digits: string, units: string): string {
  const written = Array.from(String(count), (digit, at) =>
    digit === "0" ? "0" : digits.charAt(Number(digit)) + units.charAt(String(count).length - at - 2),
  );
  return written.join("").replace(/0+$/, "").replaceAll(/0+/g, digits.charAt(0));
}

const chinese = (count: number): string =>
  counted(count, "零一二三四五六七八九", "十百千").replace(/^一十/, "十");
const ordinals: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const latin = "abcdefghijklmnopqrstuvwxyz";
const russian = "абвгдежзиклмнопрстуфхцчшщыэюя";
const words = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split(" ");
const ordinalWords =
  "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth".split(" ");

const formats: Record<string, (count: number) => string> = {
  decimalZero: (count) => String(count).padStart(2, "0"),
  upperRoman: roman,
  lowerRoman: (count) => roman(count).toLowerCase(),
  upperLetter: lettered(latin.toUpperCase()),
  lowerLetter: lettered(latin),
  russianUpper: lettered(russian.toUpperCase()),
  russianLower: lettered(russian),
  ordinal: (count) =>
    count + (ordinals[new Intl.PluralRules("en", { type: "ordinal" }).select(count)] ?? "th"),
  cardinalText: (count) => words[count - 1] ?? String(count),
  ordinalText: (count) => ordinalWords[count - 1] ?? String(count),
  chineseCounting: chinese,
  chineseCountingThousand: chinese,
  taiwaneseCounting: chinese,
  taiwaneseCountingThousand: chinese,
  japaneseCounting: (count) => chinese(count).replaceAll(/零|一(?=[十百千])/g, ""),
  chineseLegalSimplified: (count) => counted(count, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
  ideographLegalTraditional: (count) => counted(count, "零壹貳參肆伍陸柒捌玖", "拾佰仟"),
  ideographDigital: byDigit("〇一二三四五六七八九"),
  decimalFullWidth: byDigit("０１２３４５６７８９"),
  ideographTraditional: listed("甲乙丙丁戊己庚辛壬癸"),
  ideographZodiac: listed("子丑寅卯辰巳午未申酉戌亥"),
  decimalEnclosedCircle: listed("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
  decimalEnclosedCircleChinese: listed("①②③④⑤⑥⑦⑧⑨⑩"),
  aiueoFullWidth: listed("アイウエオカキクケコサシスセソタチツテト"),
  irohaFullWidth: listed("イロハニホヘトチリヌルヲワカヨタレソツネ"),
  ganada: listed("가나다라마바사아자차카타파하"),
};

/** A list item's number in one of Word's formats. One that is not known gives digits. */
export function numeral(count: number, format: string): string {
  if (format === "none") return "";
  const write = count >= 1 && count < 10_000 && Object.hasOwn(formats, format) ? formats[format] : undefined;
  return write?.(count) ?? String(count);
}
