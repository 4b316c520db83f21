import { readFileSync } from "node:fs";
import { type Document, parseDocument } from "yaml";
import { SetupError } from "../../core/setup-error.js";
import { packaged } from "../../settings/package-files.js";

const requestUrlPlaces = [
  ["features", "slash_commands", 0, "url"],
  ["settings", "interactivity", "request_url"],
  ["settings", "event_subscriptions", "request_url"],
];

const readManifest = (): Document => parseDocument(readFileSync(packaged("manifest.yml"), "utf8"));

/** Null when the app was granted every scope in the manifest; else what to do. */
export function scopeAdvice(granted: string[]): string | null {
  const wanted: string[] = readManifest().toJS().oauth_config.scopes.bot;
  const missing = wanted.filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return null;
  return `The app lacks the scopes ${missing.join(", ")}: add them under OAuth & Permissions, and reinstall the app.`;
}

/** The link is in a comment, so that the whole output is a manifest. */
export function manifest({ url, json }: { url?: string; json?: boolean }): void {
  const document = readManifest();
  if (url !== undefined) {
    document.setIn(["settings", "socket_mode_enabled"], false);
    for (const place of requestUrlPlaces) document.setIn(place, requestUrl(url));
  }
  if (json) return console.log(JSON.stringify(document, null, 2));
  const query = encodeURIComponent(JSON.stringify(document));
  console.log(`${document.toString({ lineWidth: 0 })}
# Open this link to create the Slack app from the manifest above:
# https://api.slack.com/apps?new_app=1&manifest_json=${query}`);
}

function requestUrl(given: string): string {
  const url = URL.parse(given);
  if (url?.protocol !== "https:" || url.username || url.password)
    throw new SetupError("--url must be the https:// address at which Slack can reach Tiller.");
  return `${url.origin}${url.pathname.replace(/(\/slack\/events)?\/?$/, "")}/slack/events`;
}
