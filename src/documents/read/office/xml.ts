import { XMLParser } from "fast-xml-parser";

/** Names have lost their prefixes, but for the `r:` of an attribute that names a related part. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** The text directly inside it. */
  text: string;
}

type Parsed = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
  trimValues: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  htmlEntities: true,
  maxNestedTags: 500,
});

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export function parseXml(xml: string): Element | undefined {
  return elementOf({ root: parser.parse(xml) }).children[0];
}

function elementOf(parsed: Parsed): Element {
  const tag = Object.keys(parsed).find((key) => key !== ":@") ?? "";
  const element: Element = { name: localName(tag), attributes: {}, children: [], text: "" };
  for (const [name, value] of Object.entries((parsed[":@"] ?? {}) as Record<string, string>)) {
    element.attributes[name.startsWith("r:") ? name : localName(name)] = value;
  }
  for (const node of parsed[tag] as Parsed[]) {
    if ("#text" in node) element.text += String(node["#text"]);
    else element.children.push(elementOf(node));
  }
  // Office writes newer content twice, the second time for older programs.
  if (element.name === "AlternateContent") element.children.length = Math.min(element.children.length, 1);
  return element;
}

/** The first element along a path of names. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => element?.children.find((each) => each.name === name), parent);
}

export function valueOf(parent: Element | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

/** A property is on when it is there and does not say otherwise. */
export function isOn(parent: Element | undefined, ...path: string[]): boolean {
  const property = child(parent, ...path);
  return property !== undefined && !/^(0|false|off|none)$/.test(property.attributes.val ?? "");
}

/** The outermost elements with one of these names, at any depth. */
export function find(parent: Element | undefined, ...names: string[]): Element[] {
  return (parent?.children ?? []).flatMap((each) =>
    names.includes(each.name) ? [each] : find(each, ...names),
  );
}

export function textIn(parent: Element | undefined, name = "t"): string {
  return find(parent, name)
    .map(({ text }) => text)
    .join("");
}
