/** The parts of PDF.js's description of an annotation that are read here. */
export interface Annotation {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  fieldType?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  titleObj?: { str: string };
  contentsObj?: { str: string };
}

/** A form field's value or a comment, neither of which is part of its page's text. "" for any other. */
export function annotationText(annotation: Annotation): string {
  const { subtype, contentsObj, titleObj } = annotation;
  if (subtype === "Widget") {
    const value = annotation.hidden ? "" : fieldValue(annotation);
    const name = annotation.alternativeText || annotation.fieldName?.split(".").at(-1);
    return value && `[Field${name ? ` "${name}"` : ""}: ${value}]`;
  }
  const said = contentsObj?.str.trim();
  const by = titleObj?.str ? ` by ${titleObj.str}` : "";
  if (subtype === "StrikeOut") return `[Struck out on this line${by}${said ? `: ${said}` : ""}]`;
  return said && subtype !== "Popup" && subtype !== "Link" ? `[Comment${by}: ${said}]` : "";
}

function fieldValue({
  fieldValue: value,
  checkBox,
  radioButton,
  exportValue,
  buttonValue,
  options,
}: Annotation): string {
  if (checkBox) return value && value !== "Off" && value === (exportValue ?? value) ? "☒" : "☐";
  if (radioButton) return value && value === buttonValue ? `☒ ${value}` : "☐";
  return [value ?? []]
    .flat()
    .map((each) => options?.find((option) => option.exportValue === each)?.displayValue ?? each)
    .join(", ")
    .trim();
}
