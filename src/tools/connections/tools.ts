import { z } from "zod";
import { say } from "../../text/sentence.js";
import { cutMiddle } from "../../workspace/cut.js";
import {
  answer,
  defineTool,
  outputLimit,
  refusal,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "../tool.js";
import type { Connection } from "./connection.js";
import type { ServerTool } from "./session.js";

// A model reaches every server through these three tools. So a prompt costs the same with a hundred
// tools as with one, and no server's schema or name is ever put before a vendor, who might refuse it.

const describedTools = 6;
const maxDescriptionLength = 1200;
const maxSchemaLength = 6000;
/** A card shows this much whole. Nobody should approve arguments that they cannot see. */
const maxArgumentsLength = 9000;

const Arguments = z.record(z.string(), z.unknown());
const callInput = { connection: z.string(), tool: z.string(), arguments: z.string() };
type CallInput = z.infer<z.ZodObject<typeof callInput>>;

const findTools = defineTool({
  name: "connection_tools",
  input: { connection: z.string(), query: z.string() },
  reach: "read",
  async run({ connection: name, query }, context) {
    const listed = await toolsOn(name, context);
    if ("failed" in listed) return listed;
    const { connection } = listed;
    const tools = listed.tools.filter((tool) => context.writes !== null || connection.onlyReads(tool.name));
    const ranked = byRelevance(tools, query);
    const others = ranked.slice(describedTools).map((tool) => tool.name);
    const passages = [
      ...ranked.slice(0, describedTools).map((tool) => describe(tool, connection)),
      ...(others.length > 0
        ? [`Its other tools, which a query with the name describes: ${others.join(", ")}`]
        : []),
    ];
    const text = passages.join("\n\n") || `${name} has no tool that you may call.`;
    return { ...answer(connection.hide(text)), used: name };
  },
});

const readTool = defineTool({
  name: "connection_read",
  input: callInput,
  reach: "read",
  async run(input, context) {
    const call = await checkedCall(input, context);
    if ("failed" in call) return call;
    const { connection, tool } = call;
    if (!connection.onlyReads(tool.name)) {
      const remedy =
        context.writes === null ? "Only a task's worker can ask for it." : "Use connection_change.";
      return refusal(
        `Not run: ${tool.name} is not listed as read-only, so it needs a person's approval. ${remedy}`,
      );
    }
    const reply = await connection.read(tool, call.input, context.signal);
    if (!reply.ok) return refusal(say(reply.cause));
    const { text, isError } = reply.value;
    // Only what the model is shown can be quoted, so no more is stored.
    const output = text || "The result is empty.";
    const shown = cutMiddle(output, outputLimit(output, context));
    const source = { kind: "result", name: connection.name, title: tool.name, text: shown } as const;
    return { output, failed: isError, used: connection.name, sources: isError ? [] : [source] };
  },
});

/** It sends nothing. It only checks the call, which is made by a job of its own once a person has approved it. */
const changeTool = defineTool({
  name: "connection_change",
  input: callInput,
  reach: "outside",
  async run(input, context) {
    if (context.called) return context.called;
    const call = await checkedCall(input, context);
    if ("failed" in call) return call;
    if (call.connection.onlyReads(input.tool))
      return refusal(`Not run: ${input.tool} only reads. Use connection_read.`);
    const json = visibleJson(call.input);
    if (json.length > maxArgumentsLength) {
      return refusal(
        `Not run: the arguments have ${json.length} characters, and a person can be shown ${maxArgumentsLength}. Shorten them, or make several calls.`,
      );
    }
    return { ...answer(""), asks: { connection: input.connection, tool: input.tool, json } };
  },
});

export const connectionTools: Tool[] = [findTools, readTool, changeTool];

async function toolsOn(
  name: string,
  { connections, signal }: ToolContext,
): Promise<{ connection: Connection; tools: ServerTool[] } | ToolResult> {
  const connection = connections.find((one) => one.name === name);
  if (!connection) {
    const names = connections.map((one) => one.name).join(", ") || "none";
    return refusal(`You may not use a connection named ${JSON.stringify(name)}. Yours are: ${names}.`);
  }
  const listed = await connection.tools(signal);
  return listed.ok ? { connection, tools: listed.value } : refusal(say(listed.cause));
}

async function checkedCall(
  given: CallInput,
  context: ToolContext,
): Promise<{ connection: Connection; tool: ServerTool; input: Record<string, unknown> } | ToolResult> {
  const input = parseArguments(given.arguments);
  if (!input) return refusal('arguments must be the text of one JSON object, such as "{}".');
  const listed = await toolsOn(given.connection, context);
  if ("failed" in listed) return listed;
  const { connection } = listed;
  const tool = listed.tools.find(({ name }) => name === given.tool);
  if (!tool)
    return refusal(
      `${connection.name} has no tool ${JSON.stringify(given.tool)}. Find one with connection_tools.`,
    );
  const problem = (await import("./session.js")).inputProblem(tool, input);
  if (problem === null) return { connection, tool, input };
  const output = connection.hide(`The arguments do not fit: ${problem}\n\n${describe(tool, connection)}`);
  return { ...refusal(output), used: connection.name };
}

function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    return Arguments.parse(JSON.parse(text.trim() || "{}"));
  } catch {
    return undefined;
  }
}

/** The same JSON with escapes for the characters that show as nothing or reorder text, which could hide data from an approver. */
function visibleJson(input: Record<string, unknown>): string {
  const escaped = (character: string): string =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join("");
  return JSON.stringify(input, withSortedKeys, 2).replaceAll(
    /(?!\n)[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    escaped,
  );
}

/** So that the same call is the same text, in whatever order a model wrote it. */
function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function describe({ name, description, inputSchema }: ServerTool, connection: Connection): string {
  const { $schema: _, ...schema } = inputSchema;
  return [
    `## ${name} (call it with ${connection.onlyReads(name) ? "connection_read" : "connection_change"})`,
    cutMiddle(description.trim(), maxDescriptionLength),
    `Arguments: ${cutMiddle(JSON.stringify(schema), maxSchemaLength)}`,
  ].join("\n");
}

/** A word of the query counts most as the whole name, then within the name, then in the description. */
function byRelevance(tools: ServerTool[], query: string): ServerTool[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}_.-]+/gu) ?? [];
  const score = (tool: ServerTool): number => {
    const name = tool.name.toLowerCase();
    const description = tool.description.toLowerCase();
    const weight = (word: string): number =>
      name === word ? 100 : name.includes(word) ? 3 : Number(description.includes(word));
    return words.reduce((sum, word) => sum + weight(word), 0);
  };
  return tools
    .map((tool) => ({ tool, score: score(tool) }))
    .toSorted((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}
