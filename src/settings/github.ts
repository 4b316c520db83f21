import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { SetupError } from "../core/setup-error.js";
import type { GitHubSettings } from "../github/settings.js";
import type { Variables } from "./environment.js";

export function gitHubSettings(variables: Variables): GitHubSettings {
  const {
    GITHUB_TOKEN: token,
    GITHUB_API_URL: apiUrl,
    GITHUB_APP_ID: id,
    GITHUB_APP_PRIVATE_KEY: key,
  } = variables;
  if (id && !key)
    throw new SetupError(
      "GITHUB_APP_PRIVATE_KEY is missing: set it to the App's .pem file, or to that file's text.",
    );
  if (key && !id)
    throw new SetupError("GITHUB_APP_ID is missing: set it to the App ID on the App's settings page.");
  return { token, apiUrl, app: id && key ? { id, privateKey: privateKeyOf(key) } : undefined };
}

/** The error leaves out what was given, which may be a mangled secret. */
function privateKeyOf(given: string): string {
  try {
    const pem = given.includes("-----BEGIN") ? given.replaceAll("\\n", "\n") : readFileSync(given, "utf8");
    return createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new SetupError(
      "GITHUB_APP_PRIVATE_KEY is neither a private key nor the path of a file that holds one. Generate a key on the App's settings page.",
    );
  }
}
