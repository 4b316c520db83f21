import { SetupError } from "../core/setup-error.js";
import { type ModelSpec, modelOver } from "./adapter.js";
import { messagesProtocol } from "./anthropic.js";
import { chatProtocol } from "./compatible.js";
import { type Embedder, openEmbedder } from "./embedder.js";
import type { Model } from "./model.js";
import { responsesProtocol } from "./openai.js";
import { knownPrices } from "./prices.js";
import { type Env, endpointOf, isVendor, setting, splitName, type Vendor, vendors } from "./providers.js";
import { type Choice, ModelName, type ModelSettings, type Tier, tiers } from "./settings.js";
import { Slots } from "./slots.js";
import type { TimeLimits } from "./watch.js";
import { knownWindow } from "./windows.js";

export interface Catalog {
  forRole(role: string, tier: Tier): Model;
  /** A model of another vendor than the workers', if there is one and the operator chose none for the role. */
  otherVendor(role: string, tier: Tier): Model;
  /** Every model that a role can be given, once each. */
  all(): Model[];
  embedder: Embedder | null;
}

const IDLE_SECONDS = 240;
const TOTAL_SECONDS = 1_200;

export function modelsConfigured(settings: ModelSettings, env: Env): boolean {
  return (
    choices(settings).length > 0 || keyedVendors(env).length > 0 || setting(env, "TILLER_MODEL") !== null
  );
}

/** Opens every model at once, so that a wrong setting throws its `SetupError` at start-up. Sends nothing. */
export function openCatalog(settings: ModelSettings, env: Env): Catalog {
  const embedder = embedderOf(settings, env);
  const slots = slotsOf(settings);
  const only = setting(env, "TILLER_MODEL");
  if (only) {
    const { error } = ModelName.safeParse(only);
    if (error) throw new SetupError(`TILLER_MODEL ${error.issues[0]?.message}.`);
    const model = openModel({ model: only }, "TILLER_MODEL", settings, env, slots);
    return { forRole: () => model, otherVendor: () => model, all: () => [model], embedder };
  }

  // Roles with the same choice share one model, and so share what it learns about its server.
  const opened = new Map<string, Model>();
  const open = (choice: Choice, source: string): Model => {
    const model = opened.get(JSON.stringify(choice)) ?? openModel(choice, source, settings, env, slots);
    opened.set(JSON.stringify(choice), model);
    return model;
  };
  const chosen = (tier: Tier): Model | undefined => settings[tier] && open(settings[tier], `models.${tier}`);
  const standard = (vendor: Vendor | undefined, tier: Tier): Model | undefined =>
    vendor && open({ model: `${vendor}:${vendors[vendor].models[tier]}` }, vendors[vendor].keySetting);

  const usable = usableVendors(settings, env);
  const roles = new Map(
    Object.entries(settings.roles ?? {}).map(([role, choice]) => [
      role,
      open(choice, `models.roles.${role}`),
    ]),
  );
  const usual = byTier(
    (tier) =>
      chosen(tier) ??
      standard(usable[0], tier) ??
      chosen("mid") ??
      chosen("strong") ??
      chosen("light") ??
      noModel(),
  );
  const workers = usual.mid.provider;
  const rival = usable.find((vendor) => vendor !== workers);
  const other = byTier((tier) =>
    usual[tier].provider === workers ? (standard(rival, tier) ?? usual[tier]) : usual[tier],
  );

  return {
    forRole: (role, tier) => roles.get(role) ?? usual[tier],
    otherVendor: (role, tier) => roles.get(role) ?? other[tier],
    all: () => [...new Map([...opened.values()].map((model) => [model.name, model])).values()],
    embedder,
  };
}

function byTier(pick: (tier: Tier) => Model): Record<Tier, Model> {
  return { strong: pick("strong"), mid: pick("mid"), light: pick("light") };
}

function noModel(): never {
  throw new SetupError(
    "No model is configured: set ANTHROPIC_API_KEY, OPENAI_API_KEY or TILLER_MODEL=provider:id, or models.mid in tiller.yml.",
  );
}

function choices(settings: ModelSettings): Choice[] {
  return [...tiers.flatMap((tier) => settings[tier] ?? []), ...Object.values(settings.roles ?? {})];
}

function keyedVendors(env: Env): Vendor[] {
  return Object.keys(vendors)
    .filter(isVendor)
    .filter((vendor) => setting(env, vendors[vendor].keySetting));
}

/** Where `compatible` is used, the OPENAI_ settings belong to a server that has none of OpenAI's models. */
function usableVendors(settings: ModelSettings, env: Env): Vendor[] {
  const borrowed = choices(settings).some(({ model }) => splitName(model).provider === "compatible");
  return keyedVendors(env).filter((vendor) => !(borrowed && vendor === "openai"));
}

function timeLimits(settings: ModelSettings): TimeLimits {
  return {
    idleMs: (settings.idleSeconds ?? IDLE_SECONDS) * 1000,
    totalMs: (settings.totalSeconds ?? TOTAL_SECONDS) * 1000,
  };
}

/** By provider. Ollama serves one call at a time, and keeps the rest waiting in a silence that looks like a hang. */
function slotsOf({ providers = {} }: ModelSettings): Map<string, Slots> {
  const slots = new Map([["ollama", new Slots(1)]]);
  for (const [name, { callsAtOnce }] of Object.entries(providers))
    if (callsAtOnce) slots.set(name, new Slots(callsAtOnce));
  return slots;
}

export function specOf(choice: Choice, source: string, settings: ModelSettings, env: Env): ModelSpec {
  const { provider, id } = splitName(choice.model);
  return {
    endpoint: endpointOf(provider, source, settings, env),
    id,
    effort: choice.effort,
    temperature: choice.temperature,
    takesImages: choice.images ?? settings.providers?.[provider]?.images ?? isVendor(provider),
    price: settings.prices?.[choice.model] ?? knownPrices[choice.model],
    windowTokens: settings.windows?.[choice.model] ?? knownWindow(choice.model),
    limits: timeLimits(settings),
  };
}

function openModel(
  choice: Choice,
  source: string,
  settings: ModelSettings,
  env: Env,
  slots: Map<string, Slots>,
): Model {
  const { provider } = splitName(choice.model);
  const spec = { ...specOf(choice, source, settings, env), slots: slots.get(provider) };
  if (provider === "openai") return modelOver(responsesProtocol(spec), spec);
  if (provider !== "anthropic") return modelOver(chatProtocol(spec), spec);

  if (choice.temperature !== undefined) {
    throw new SetupError(`${source} sets a temperature, which Anthropic's API refuses; remove it.`);
  }
  if (choice.effort === "none" || choice.effort === "minimal") {
    throw new SetupError(`${source}.effort must be low, medium, high, xhigh or max for an Anthropic model.`);
  }
  return modelOver(messagesProtocol(spec), spec);
}

function embedderOf(settings: ModelSettings, env: Env): Embedder | null {
  if (!settings.embedding) return null;
  const { provider, id } = splitName(settings.embedding);
  if (provider === "anthropic") {
    throw new SetupError("models.embedding names anthropic, which has no embeddings; use another provider.");
  }
  const endpoint = endpointOf(provider, "models.embedding", settings, env);
  const price = settings.prices?.[settings.embedding] ?? knownPrices[settings.embedding];
  return openEmbedder({ endpoint, id }, price, timeLimits(settings));
}
