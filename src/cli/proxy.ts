import { EnvHttpProxyAgent, setGlobalDispatcher } from "undici";
import { SetupError } from "../core/setup-error.js";
import type { Variables } from "../settings/environment.js";

/** A proxy's loopback is not this machine's, where the playground and a local model are. */
const loopback = ["localhost", "127.0.0.1", "::1", "[::1]"];

/** Sends every request of this process, and of the programs that it starts, through the operator's proxy. */
export function useProxy(variables: Variables): void {
  const httpProxy = proxyAddress(variables, "HTTP_PROXY");
  const httpsProxy = proxyAddress(variables, "HTTPS_PROXY") || httpProxy;
  if (!httpsProxy) return;
  const listed = (variables.no_proxy ?? variables.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
  const noProxy = listed.includes("*") ? "*" : [...new Set([...listed, ...loopback])].join(",");
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }));
  // Git reads these from its environment, which has not seen `.env`, and one of them only in lower case.
  for (const [name, value] of Object.entries({
    HTTP_PROXY: httpProxy,
    HTTPS_PROXY: httpsProxy,
    NO_PROXY: noProxy,
  }))
    if (value) process.env[name] = process.env[name.toLowerCase()] = value;
}

/** Empty when unset. As for curl, the lower-case name wins and the scheme may be left out. */
function proxyAddress(variables: Variables, name: string): string {
  const value = variables[name.toLowerCase()] ?? variables[name];
  if (value === undefined) return "";
  const url = URL.parse(value.includes("://") ? value : `http://${value}`);
  if (url && /^https?:$/.test(url.protocol)) return url.href;
  throw new SetupError(
    `${name} must be an http:// or https:// address, such as http://proxy.example.com:3128.`,
  );
}
