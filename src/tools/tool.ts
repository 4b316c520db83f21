import { z } from "zod";
import type { RoundEnd } from "../core/agent/round-end.js";
import type { Reach } from "../core/kernel/effect.js";
import { nothing, type Spend } from "../core/kernel/spend.js";
import type { FileKind, TreeRef } from "../core/step/tree.js";
import type { ChannelQuery, ChannelReading } from "../core/thread/channel.js";
import { parsePath } from "../workspace/paths.js";
import type { Checkout } from "../workspace/checkout.js";
import type { Connection } from "./connections/connection.js";
import type { NewSource } from "../store/sources.js";
import type { WebAccess } from "./web/access.js";

export interface Tool {
  name: string;
  /** For a tool that is made at run time. An entry in `prompts/tools.yml` comes first. */
  description?: string;
  /** The JSON schema of its input. */
  schema: Record<string, unknown>;
  /** Whether the schema is one that vendors can enforce: closed, with every field required. */
  strict: boolean;
  reach: Reach;
  /** The most that one call can cost. It is reserved before the batch starts. */
  worstCase: Spend;
  /** `input` is whatever JSON the model wrote, so the tool checks it. */
  run(input: unknown, context: ToolContext): Promise<ToolResult>;
}

/** All that a tool can draw on. The calls of one batch share `files`, and change it in order. */
export interface ToolContext extends Checkout {
  /** Null for a role that only reads. */
  writes: FileKind | null;
  /** The files as they were before the work at hand. */
  since: TreeRef;
  /** The lessons of the task's channel that bear on a query, as text for the model. */
  searchLessons(query: string): Promise<string>;
  /** The connections that the job may use. */
  connections: Connection[];
  /** Null for a job that may not use the web. */
  web: WebAccess | null;
  /** Set when the batch runs again, after the outside call that it asked for has ended. */
  called: ToolResult | null;
  readChannel(query: ChannelQuery): Promise<ChannelReading>;
  /** This call's share of the room in the model's conversation. */
  maxOutputBytes: number;
  signal: AbortSignal;
}

export interface ToolResult {
  output: string;
  failed: boolean;
  /** What the call really cost. Without it, the tool's worst case is charged. */
  cost?: Spend;
  /** Ends the worker's round. */
  end?: RoundEnd;
  /** The connection that it read. */
  used?: string;
  /** What it read outside the workspace, to be kept so that quotations can be checked against it. */
  sources?: NewSource[];
  /** An outside call, for a person to approve. */
  asks?: { connection: string; tool: string; json: string };
}

const maxOutputCharacters = 24_000;
const leastOutputCharacters = 1000;

/** How many characters of such a text a call may return. More is cut from the middle. */
export function outputLimit(text: string, { maxOutputBytes }: ToolContext): number {
  const fitting = (maxOutputBytes * text.length) / Math.max(Buffer.byteLength(text), 1);
  return Math.floor(Math.min(maxOutputCharacters, Math.max(leastOutputCharacters, fitting)));
}

export const answer = (output: string): ToolResult => ({ output, failed: false });
/** For a call that did nothing, and so cost nothing. */
export const refusal = (output: string): ToolResult => ({ output, failed: true, cost: nothing });

/** A path in the workspace. The tool gets it normalised, in which the workspace itself is "". */
export const workspacePath = z.string().transform((given, context) => {
  const parsed = parsePath(given);
  if ("path" in parsed) return parsed.path;
  context.addIssue(parsed.problem);
  return z.NEVER;
});

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  /** Every field is required and unconstrained, which is all that every vendor's strict mode accepts. */
  input: Shape;
  reach: Reach;
  worstCase?: Spend;
  run(input: z.output<z.ZodObject<Shape>>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

/** Makes a tool whose schema and input check both come from zod. */
export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, input, reach, worstCase = nothing } = definition;
  const { $schema: _, ...schema } = z.toJSONSchema(z.strictObject(input), { io: "input" });
  const Input = z.object(input);
  return {
    name,
    schema: { ...schema, required: Object.keys(input) },
    strict: true,
    reach,
    worstCase,
    async run(given, context) {
      const { data, error } = Input.safeParse(given);
      if (!error) return definition.run(data, context);
      return refusal(
        `The input does not fit:\n${z.prettifyError(error)}\nCall ${name} again with one JSON object that has ${Object.keys(input).join(", ")}.`,
      );
    },
  };
}
