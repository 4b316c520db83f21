import { child, type Element, valueOf } from "./xml.js";

/** An Office equation on one line, such as `(a+b)/2` or `∑_(i=1)^n x_i`. */
export function equationText(element: Element | undefined): string {
  if (!element || element.name.endsWith("Pr") || element.name === "del") return "";
  const part = (name: string): string => equationText(child(element, name));
  const each = (name: string): string[] => element.children.filter((e) => e.name === name).map(equationText);
  const setting = (name: string): string | undefined => valueOf(element, `${element.name}Pr`, name);
  const scripts = (): string =>
    (part("sub") && `_${grouped(part("sub"))}`) + (part("sup") && `^${grouped(part("sup"))}`);
  switch (element.name) {
    case "t":
      return element.text;
    case "f":
      return `${grouped(part("num"))}${setting("type") === "noBar" ? "¦" : "/"}${grouped(part("den"))}`;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return part("e") + scripts();
    case "sPre":
      return scripts() + part("e");
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "rad":
      return part("deg") ? `(${part("e")})^(1/${grouped(part("deg"))})` : `√(${part("e")})`;
    case "d":
      return (
        (setting("begChr") ?? "(") + each("e").join(setting("sepChr") ?? "|") + (setting("endChr") ?? ")")
      );
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return `${part("e")}_${grouped(part("lim"))}`;
    case "limUpp":
      return `${part("e")}^${grouped(part("lim"))}`;
    case "acc":
      return grouped(part("e")) + (setting("chr") ?? "\u0302");
    case "bar":
      return `${grouped(part("e"))}\u0305`;
    case "m":
      return `[${each("mr").join("; ")}]`;
    case "mr":
      return each("e").join(", ");
    case "eqArr":
      return each("e").join("; ");
    default:
      return element.children.map(equationText).join("");
  }
}

function grouped(text: string): string {
  return /^(.|[\d.]+|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}
