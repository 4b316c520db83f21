import {
  AlignmentType,
  BorderStyle,
  type ILevelsOptions,
  type IParagraphStyleOptions,
  type IStylesOptions,
  LevelFormat,
} from "docx";

/** A4 with margins of an inch, in twentieths of a point. */
export const page = { width: 11_906, height: 16_838, margin: 1440 };
export const textWidth = page.width - 2 * page.margin;
export const indentStep = 420;
export const colours = { accent: "1F3A5F", rule: "BFC7D1", shade: "EEF2F7", quiet: "555F6B" };

/** Word picks glyph shapes and line breaks by this, so it follows the script that the text is in. */
function eastAsian(text: string): { font: string; language: string } {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return { font: "Yu Gothic", language: "ja-JP" };
  if (/\p{sc=Hangul}/u.test(text)) return { font: "Malgun Gothic", language: "ko-KR" };
  return { font: "Microsoft YaHei", language: "zh-CN" };
}

export function stylesFor(text: string): IStylesOptions {
  const { font, language } = eastAsian(text);
  const heading = (size: number, outlineLevel: number): object => ({
    run: { size, bold: true, color: colours.accent },
    paragraph: { keepNext: true, outlineLevel, spacing: { before: 280, after: 120 } },
  });
  const style = (id: string, rest: object): IParagraphStyleOptions => ({
    id,
    name: id.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " "),
    basedOn: "Normal",
    quickFormat: true,
    ...rest,
  });
  const bar = { style: BorderStyle.SINGLE, size: 18, color: colours.rule, space: 8 };
  return {
    default: {
      document: {
        run: {
          size: 22,
          font: { ascii: "Calibri", hAnsi: "Calibri", cs: "Arial", eastAsia: font },
          language: { eastAsia: language },
        },
        // Without the rule, LibreOffice takes the height for a fixed one and cuts pictures down to it.
        paragraph: { spacing: { after: 120, line: 276, lineRule: "auto" } },
      },
      heading1: heading(36, 0),
      heading2: heading(28, 1),
      heading3: heading(24, 2),
      heading4: heading(22, 3),
      heading5: heading(22, 4),
      heading6: heading(22, 5),
      listParagraph: { paragraph: { spacing: { after: 60 } } },
      footnoteText: { run: { size: 18 } },
    },
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true },
      style("Caption", {
        run: { size: 19, color: colours.quiet },
        paragraph: { alignment: AlignmentType.CENTER, spacing: { before: 80, after: 120 } },
      }),
      style("Quote", { run: { color: colours.quiet }, paragraph: { border: { left: bar } } }),
      style("TableText", {
        run: { size: 20 },
        paragraph: { spacing: { after: 0, line: 240, lineRule: "auto" } },
      }),
      style("SourceCode", {
        run: { size: 19, font: { ascii: "Consolas", hAnsi: "Consolas" } },
        paragraph: { shading: { fill: colours.shade }, spacing: { line: 240, lineRule: "auto" } },
      }),
    ],
  };
}

/** All nine levels of a list. `start` is the first number, or null for bullets. */
export function listLevels(start: number | null): ILevelsOptions[] {
  return Array.from({ length: 9 }, (_, level) => ({
    level,
    ...(start === null
      ? { format: LevelFormat.BULLET, text: level % 2 === 0 ? "•" : "–" }
      : { format: LevelFormat.DECIMAL, text: `%${level + 1}.`, start }),
    style: { paragraph: { indent: { left: indentStep * (level + 1), hanging: indentStep - 60 } } },
  }));
}
