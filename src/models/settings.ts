import { z } from "zod";
import { Price } from "./prices.js";
import { efforts } from "./protocol.js";

export const tiers = ["strong", "mid", "light"] as const;
export type Tier = (typeof tiers)[number];

const NAME_FORM = "must be provider:id, such as anthropic:claude-sonnet-5-5 or ollama:qwen3:8b";
export const ModelName = z.string().regex(/^[\w-]+:\S+$/, NAME_FORM);

export const BaseUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" });

const Choice = z.strictObject({
  model: ModelName,
  effort: z.enum(efforts).optional(),
  temperature: z.number().min(0).max(2).optional(),
  images: z.boolean().optional(),
});
export type Choice = z.infer<typeof Choice>;

// A union would report only "invalid input", and hide which key is wrong.
const NameOrChoice = z.preprocess((value) => (typeof value === "string" ? { model: value } : value), Choice);

const Provider = z.strictObject({
  baseUrl: BaseUrl,
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of an environment variable, not the key itself")
    .optional(),
  images: z.boolean().optional(),
  callsAtOnce: z.int().positive().optional(),
});

/** The `models:` part of tiller.yml. */
export const ModelSettings = z.strictObject({
  strong: NameOrChoice.optional(),
  mid: NameOrChoice.optional(),
  light: NameOrChoice.optional(),
  roles: z.record(z.string(), NameOrChoice).optional(),
  providers: z.record(z.string(), Provider).optional(),
  prices: z.record(ModelName, Price, { error: `each key ${NAME_FORM}` }).optional(),
  /** Each model's context window, in tokens. */
  windows: z.record(ModelName, z.int().min(8000), { error: `each key ${NAME_FORM}` }).optional(),
  embedding: ModelName.optional(),
  /** Node's fetch gives up by itself after 300 silent seconds. */
  idleSeconds: z.number().positive().max(300).optional(),
  totalSeconds: z.number().positive().max(86_400).optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;
