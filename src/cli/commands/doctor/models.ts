import { modelsConfigured, openCatalog } from "../../../models/catalog.js";
import type { Embedder } from "../../../models/embedder.js";
import type { Model, ModelRequest } from "../../../models/model.js";
import { say } from "../../../text/sentence.js";
import type { Setup } from "../../services.js";
import { fail, type Finding, note, ok } from "./finding.js";

/** A local server may have to load the model first. */
const timeoutMs = 90_000;

const ping: ModelRequest = {
  system: "ping",
  turns: [{ from: "user", parts: [{ type: "text", text: "ping" }] }],
  tools: [],
  output: null,
  maxOutputTokens: 32,
  label: { task: "", role: "doctor", stage: "", step: "", round: 1, turn: 1 },
};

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

async function checkModel(model: Model): Promise<Finding> {
  const signal = AbortSignal.timeout(timeoutMs);
  const reply = await model.call(ping, signal);
  // A reasoning model can use up these few tokens before it answers, which still shows that it works.
  if (reply.ok || reply.fault.kind === "cutOff") return ok(`${model.name} answers.`);
  if (signal.aborted)
    return fail(`${model.name} gave no answer in ${timeoutMs / 1000} seconds: check its address.`);
  const { kind } = reply.fault;
  const cause = say(reply.fault.cause);
  if (cause.startsWith("This is playback"))
    return note(`${model.name} is playback, which answers only the examples.`);
  return fail(kind === "passing" ? `${cause} Try again, or choose another model.` : cause);
}

function checkEmbedder(embedder: Embedder): Promise<Finding> {
  return embedder.embed(["ping"], AbortSignal.timeout(timeoutMs)).then(
    () => ok(`${embedder.name} gives embeddings.`),
    (error: Error) => fail(`models.embedding: ${error.message}`),
  );
}
