import { z } from "zod";
import { outputs } from "../../../core/model-outputs.js";
import { modelsConfigured, openCatalog } from "../../../models/catalog.js";
import type { Embedder } from "../../../models/embedder.js";
import type { Model, ModelReply, ModelRequest, Turn } from "../../../models/model.js";
import { parseAnswer } from "../../../models/parse-answer.js";
import { isVendor } from "../../../models/providers.js";
import { openAiSchema } from "../../../models/schemas.js";
import { say } from "../../../text/sentence.js";
import { builtInTools } from "../../../tools/built-in.js";
import type { Setup } from "../../services.js";
import { fail, type Finding, note, ok } from "./finding.js";

/** A local server may have to load the model first, and may serve the other models before it. */
const timeoutMs = 300_000;
/** A request is sent again, as in a task, each time that the adapter drops something that the server refused. */
const maxTries = 5;
/** More than a local server's default window of 4,096 tokens, so that one which cuts a prompt shows it. */
const padding = "This line only makes the prompt as long as a real one.\n".repeat(400);

export async function checkModels({ config, environment: { variables } }: Setup): Promise<Finding[]> {
  if (!variables.SLACK_BOT_TOKEN && !modelsConfigured(config.models, variables)) {
    return [
      note(
        "None is set, so the playground plays its examples back. For your own tasks, set ANTHROPIC_API_KEY, OPENAI_API_KEY or TILLER_MODEL.",
      ),
    ];
  }
  const catalog = openCatalog(config.models, variables);
  const embedding = catalog.embedder ? [checkEmbedder(catalog.embedder)] : [];
  return Promise.all([...catalog.all().map(checkModel), ...embedding]);
}

/** The hardest thing that a task asks of a server: strict tools together with the largest schema. */
function trial(model: Model): ModelRequest {
  const sizeOf = (schema: z.ZodType): number => JSON.stringify(openAiSchema(schema)).length;
  const [name, schema] = Object.entries<z.ZodType>(outputs).reduce((a, b) =>
    sizeOf(b[1]) > sizeOf(a[1]) ? b : a,
  );
  const ask =
    "Call the tool read with the path note.txt. Then give the shortest answer that fits the schema.";
  const mayCut = !isVendor(model.provider) && model.windowTokens === null;
  return {
    system: "This is a test of the connection.",
    turns: [{ from: "user", parts: [{ type: "text", text: mayCut ? padding + ask : ask }] }],
    tools: builtInTools
      .filter((tool) => ["list", "search", "read"].includes(tool.name))
      .map((tool) => ({
        name: tool.name,
        description: `The tool ${tool.name}, for files.`,
        schema: tool.schema,
        strict: tool.strict,
      })),
    output: { name, schema },
    maxOutputTokens: 2000,
    label: { task: "", role: "doctor", stage: "", step: "", round: 1, turn: 1 },
  };
}

async function checkModel(model: Model): Promise<Finding> {
  const signal = AbortSignal.timeout(timeoutMs);
  const request = trial(model);
  const first = await call(model, request, signal);
  if (!first.ok) return failure(model, first, signal);
  const { toolCalls } = first.turn;
  if (toolCalls.length === 0)
    return note(`${model.name} answers, but called no tool when told to. Workers need a model that does.`);

  const results = toolCalls.map(({ id }) => ({ id, output: "All is well.", failed: false }));
  const turns: Turn[] = [...request.turns, first.turn, { from: "tools", results }];
  const second = await call(model, { ...request, turns, label: { ...request.label, turn: 2 } }, signal);
  if (!second.ok) return failure(model, second, signal);
  return parseAnswer(second.turn.text, request.output?.schema ?? z.never()).ok
    ? ok(`${model.name} answers, calls a tool and keeps to Tiller's largest schema.`)
    : note(`${model.name} answers and calls a tool, but did not keep to the schema. It may fail to plan.`);
}

async function call(model: Model, request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
  for (let tries = 1; ; tries++) {
    const reply = await model.call(request, signal);
    const again = !reply.ok && reply.fault.kind === "passing" && reply.fault.retryAfterMs === 0;
    if (!again || tries === maxTries) return reply;
  }
}

function failure({ name }: Model, { fault }: ModelReply & { ok: false }, signal: AbortSignal): Finding {
  if (signal.aborted)
    return fail(`${name} gave no answer in ${timeoutMs / 1000} seconds: check its address.`);
  if (fault.kind === "cutOff")
    return note(`${name} answers, but ran past this check's small allowance, so its tool calls are untried.`);
  const cause = say(fault.cause);
  if (cause.startsWith("This is playback"))
    return note(`${name} is playback, which answers only the examples.`);
  return fail(fault.kind === "passing" ? `${cause} Try again, or choose another model.` : cause);
}

async function checkEmbedder(embedder: Embedder): Promise<Finding> {
  const made = await embedder.embed(["ping"], AbortSignal.timeout(timeoutMs));
  return made.ok ? ok(`${embedder.name} gives embeddings.`) : fail(`models.embedding: ${made.reason}`);
}
