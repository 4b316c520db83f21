import { SetupError } from "../core/setup-error.js";
import type { Endpoint } from "./protocol.js";
import { BaseUrl, type ModelSettings } from "./settings.js";

export type Env = Record<string, string | undefined>;

export const vendors = {
  anthropic: {
    keySetting: "ANTHROPIC_API_KEY",
    urlSetting: "ANTHROPIC_BASE_URL",
    baseUrl: "https://api.anthropic.com",
    models: { strong: "claude-opus-5-5", mid: "claude-sonnet-5-5", light: "claude-haiku-5-5" },
  },
  openai: {
    keySetting: "OPENAI_API_KEY",
    urlSetting: "OPENAI_BASE_URL",
    baseUrl: "https://api.openai.com/v1",
    models: { strong: "gpt-6.3-astra", mid: "gpt-6.2-sol", light: "gpt-6-luna" },
  },
};
export type Vendor = keyof typeof vendors;

export const isVendor = (provider: string): provider is Vendor => Object.hasOwn(vendors, provider);

const OLLAMA_URL = "http://127.0.0.1:11434/v1";

/** A blank line in `.env` leaves a variable empty, which means unset. */
export const setting = (env: Env, name: string): string | null => env[name]?.trim() || null;

/** Splits at the first colon only: ids such as `qwen3:8b` have their own. */
export function splitName(name: string): { provider: string; id: string } {
  const colon = name.indexOf(":");
  return { provider: name.slice(0, colon), id: name.slice(colon + 1) };
}

/** `source` is the setting that asked for this provider. */
export function endpointOf(provider: string, source: string, settings: ModelSettings, env: Env): Endpoint {
  const required = (name: string): never => {
    throw new SetupError(`${source} uses the provider ${provider}, which needs ${name} to be set.`);
  };
  const named = new Map(Object.entries({ ollama: { baseUrl: OLLAMA_URL }, ...settings.providers }));

  if (isVendor(provider) || provider === "compatible") {
    if (named.has(provider)) {
      throw new SetupError(`models.providers.${provider} has the name of a built-in provider; rename it.`);
    }
    const { keySetting, urlSetting, baseUrl } = vendors[isVendor(provider) ? provider : "openai"];
    return {
      provider,
      keySetting,
      urlSetting,
      apiKey: key(env, keySetting) ?? (isVendor(provider) ? required(keySetting) : null),
      baseUrl: address(env, urlSetting) ?? (isVendor(provider) ? baseUrl : required(urlSetting)),
    };
  }

  const server: { baseUrl: string; apiKeyEnv?: string | undefined } | undefined = named.get(provider);
  if (!server) {
    const allowed = [...Object.keys(vendors), "compatible", ...named.keys()].join(", ");
    throw new SetupError(
      `${source} names the unknown provider "${provider}"; use one of ${allowed}, or add it under models.providers.`,
    );
  }
  return {
    provider,
    baseUrl: server.baseUrl,
    urlSetting: `models.providers.${provider}.baseUrl`,
    apiKey: server.apiKeyEnv ? (key(env, server.apiKeyEnv) ?? required(server.apiKeyEnv)) : null,
    keySetting: server.apiKeyEnv ?? `models.providers.${provider}.apiKeyEnv`,
  };
}

function key(env: Env, name: string): string | null {
  const value = setting(env, name);
  if (value && /[^!-~]/.test(value)) {
    throw new SetupError(`${name} holds a space or a character that no key has; paste the key again.`);
  }
  return value;
}

function address(env: Env, name: string): string | null {
  const value = setting(env, name);
  if (value && !BaseUrl.safeParse(value).success) {
    throw new SetupError(`${name} must be an http:// or https:// address.`);
  }
  return value;
}
