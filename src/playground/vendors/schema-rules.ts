import { need } from "./dialect.js";

type Node = Record<string, unknown>;

const OPENAI_FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const OPENAI_REFUSES = ["allOf", "oneOf", "not", "if", "then", "else", "propertyNames", "prefixItems"];
const ANTHROPIC_REFUSES = [
  "oneOf",
  "not",
  "if",
  "propertyNames",
  "prefixItems",
  "multipleOf",
  "maxItems",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
];

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null;
const members = (value: unknown): Node[] => (isNode(value) ? Object.values(value).filter(isNode) : []);
const fields = (node: Node): string[] => (isNode(node.properties) ? Object.keys(node.properties) : []);
const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function optionalFields(node: Node): string[] {
  const required: unknown[] = Array.isArray(node.required) ? node.required : [];
  return fields(node).filter((field) => !required.includes(field));
}

function children(node: Node): Node[] {
  return [node.properties, node.anyOf, node.allOf, node.$defs, node.definitions, [node.items]].flatMap(
    members,
  );
}

const nodesOf = (node: Node): Node[] => [node, ...children(node).flatMap(nodesOf)];
const levels = (node: Node): number => (node.properties ? 1 : 0) + Math.max(0, ...children(node).map(levels));

function checkShared(root: Node, refused: string[]): Node[] {
  need(root.type === "object" && !root.anyOf, "Invalid schema: the root must be of type 'object'.");
  const nodes = nodesOf(root);
  for (const node of nodes) {
    const keyword = refused.find((name) => name in node);
    need(!keyword, `Invalid schema: '${keyword}' is not permitted.`);
    const typed = ["type", "anyOf", "allOf", "$ref", "enum", "const"].some((name) => name in node);
    need(typed, "Invalid schema: every schema must have a 'type' key.");
    const open = [node.type].flat().includes("object") && node.additionalProperties !== false;
    need(!open, "Invalid schema: 'additionalProperties' must be supplied and be false.");
  }
  return nodes;
}

export function checkOpenAiSchema(root: Node): void {
  const nodes = checkShared(root, OPENAI_REFUSES);
  for (const node of nodes) {
    const [optional] = optionalFields(node);
    need(!optional, `Invalid schema: 'required' must include every property, and lacks '${optional}'.`);
    if (typeof node.format === "string") {
      need(OPENAI_FORMATS.includes(node.format), `Invalid schema: '${node.format}' is not a valid format.`);
    }
  }
  need(nodes.flatMap(fields).length <= 5_000, "Invalid schema: more than 5000 properties.");
  need(levels(root) <= 10, "Invalid schema: more than 10 levels of nesting.");
  const enumValues = sum(nodes.map((node) => (Array.isArray(node.enum) ? node.enum.length : 0)));
  need(enumValues <= 1_000, "Invalid schema: more than 1000 enum values.");
}

/** Anthropic's limits are on the sum over a request's output schema and strict tools. */
export function checkAnthropicSchemas(roots: Node[]): void {
  const nodes = roots.flatMap((root) => checkShared(root, ANTHROPIC_REFUSES));
  need(!roots.some((root) => recurses(root, root, ["#"])), "Invalid schema: recursion is not supported.");
  need(!nodes.some((node) => Number(node.minItems) > 1), "Invalid schema: 'minItems' must be 0 or 1.");
  const optional = nodes.flatMap(optionalFields).length;
  need(optional <= 24, `Schemas contain too many optional parameters (${optional}); the limit is 24.`);
  const unions = nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length;
  need(unions <= 16, `Schemas contain too many parameters with union types (${unions}); the limit is 16.`);
}

function recurses(root: Node, node: Node, followed: string[]): boolean {
  return nodesOf(node).some(({ $ref }) => {
    if (typeof $ref !== "string") return false;
    if (followed.includes($ref)) return true;
    const steps = $ref.split("/").slice(1);
    const target = steps.reduce<unknown>((at, step) => (isNode(at) ? at[step] : undefined), root);
    need(isNode(target), `Invalid schema: '${$ref}' refers to nothing.`);
    return recurses(root, target, [...followed, $ref]);
  });
}
