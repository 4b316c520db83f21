import ipaddr from "ipaddr.js";
import { type Unread, unread } from "../documents/limits.js";
import { sentence } from "../text/sentence.js";
import type { Network } from "./network.js";

/** Outside this, IPv6 has ranges with no name that still lead to a local address, such as `::7f00:1`. */
const globalIpv6 = ipaddr.IPv6.parseCIDR("2000::/3");

function isPublic(ip: string): boolean {
  const parsed = ipaddr.process(ip);
  return parsed.range() === "unicast" && (parsed instanceof ipaddr.IPv4 || parsed.match(globalIpv6));
}

/** An entry without a port stands for every port of its host. */
function isListed(url: URL, privateHosts: string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return privateHosts.some(
    (entry) =>
      new URL(`http://${entry}`).hostname === url.hostname && (/:(\d+)$/.exec(entry)?.[1] ?? port) === port,
  );
}

/** The IP addresses at which a page may be asked for. One private address among them refuses the host. */
export async function allowedIps(
  url: URL,
  privateHosts: string[],
  network: Network,
): Promise<{ ok: true; ips: string[] } | Unread> {
  const { host } = url;
  const name = url.hostname.replace(/^\[(.*)\]$/, "$1");
  const ips = ipaddr.isValid(name) ? [name] : await network.resolve(name).catch(() => []);
  // A proxy may know a name that this machine does not, but only a listed host is sent to it unchecked.
  if (isListed(url, privateHosts)) return { ok: true, ips };
  if (ips.length === 0) return unread(sentence("web.unknownHost", { host }));
  return ips.every(isPublic) ? { ok: true, ips } : unread(sentence("web.privateHost", { host }));
}
