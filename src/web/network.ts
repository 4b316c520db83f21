import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { EnvHttpProxyAgent, fetch } from "undici";

export interface Reply {
  status: number;
  header(name: string): string | null;
  /** Decompressed. */
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  close(): Promise<void>;
}

/** All that reading a page does outside this process. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  /** One request, to one of `ips`. It follows no redirect. */
  get(url: URL, ips: string[], signal: AbortSignal): Promise<Reply>;
}

/** The only headers that are sent, so no cookie, token or referrer ever is. */
const headers = {
  "user-agent": "Tiller (a Slack app that reads a page when a person asks)",
  accept: "text/html, application/xhtml+xml, application/pdf, text/*;q=0.9, */*;q=0.1",
};

/** A second DNS query could give another answer than the one that was checked, so none is made. */
function answerWith(ips: string[]): LookupFunction {
  const all = ips.map((address) => ({ address, family: isIP(address) }));
  return (host, options, done) => {
    if (!all[0]) done(Object.assign(new Error(`${host} has no address.`), { code: "ENOTFOUND" }), []);
    else if (options.all) done(null, all);
    else done(null, all[0].address, all[0].family);
  };
}

export const realNetwork: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  async get(url, ips, signal) {
    // It takes the operator's proxy from the environment. A proxy is given the name, and looks it up itself.
    const dispatcher = new EnvHttpProxyAgent({ connect: { lookup: answerWith(ips) } });
    const close = (): Promise<void> => dispatcher.destroy();
    try {
      const response = await fetch(url, { dispatcher, headers, redirect: "manual", signal });
      const header = (name: string): string | null => response.headers.get(name);
      return { status: response.status, header, body: response.body ?? [], close };
    } catch (error) {
      await close();
      throw error;
    }
  },
};
