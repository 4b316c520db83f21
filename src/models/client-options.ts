import type { Endpoint, Wire } from "./protocol.js";

/** The SDKs insist on a key, even for a server that has none. */
const NO_KEY = "none";
/** In effect turns the SDKs' own timeout off, since `watch` enforces the time limits. */
const NEVER_MS = 2 ** 31 - 1;

// Each SDK fills any option left undefined from the environment, which would let one provider's
// key, organisation or headers reach another. So every such option is given. The custom
// headers have no option that switches them off, and are dropped after construction.

interface CommonOptions {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
  maxRetries: number;
  timeout: number;
  logLevel: "off";
}

export function commonOptions(endpoint: Endpoint, wire: Wire): CommonOptions {
  return {
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey ?? NO_KEY,
    fetch: wire.fetch,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: "off",
  };
}
