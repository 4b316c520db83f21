import { SetupError } from "../core/setup-error.js";
import type { Catalog } from "../models/catalog.js";
import { type Env, isVendor, setting } from "../models/providers.js";
import type { ModelSettings } from "../models/settings.js";
import { type SearchProvider, vendorSearch } from "../models/web-search.js";
import { downloadLimits } from "./download.js";
import { realNetwork } from "./network.js";
import type { Page } from "./page.js";
import { brave, searxng } from "./search-servers.js";
import type { WebSettings } from "./settings.js";

export type { Searched } from "../models/web-search.js";

export interface Web {
  /** It is for the caller to see that a member wrote the address, or that a search returned it. */
  read(address: string, signal: AbortSignal): Promise<Page>;
  /** Null where only members' links are read. */
  searcher: SearchProvider | null;
}

interface Settings {
  web: WebSettings;
  models: ModelSettings;
}

/** Sends nothing. A search that is set up wrongly throws its `SetupError` here, at start-up. */
export function openWeb(settings: Settings, catalog: Catalog, env: Env): Web {
  const { channels, privateHosts } = settings.web;
  const route = { network: realNetwork, privateHosts, limits: downloadLimits };
  return {
    read: async (address, signal) => (await import("./page.js")).readPage(address, route, signal),
    searcher: channels.length > 0 ? searcherOf(settings, catalog, env) : null,
  };
}

function searcherOf(
  { web: { search }, models }: Settings,
  catalog: Catalog,
  env: Env,
): SearchProvider | null {
  switch (search?.provider) {
    case "none":
      return null;
    case "searxng":
      return searxng(search.url);
    case "brave": {
      const key = setting(env, "BRAVE_API_KEY");
      if (key && /^[!-~]+$/.test(key)) return brave(search.url, key);
      throw new SetupError(
        "web.search in tiller.yml names brave, which needs BRAVE_API_KEY to be set to its key.",
      );
    }
    default: {
      // A team on local models has chosen no vendor, so a key that happens to be set gets no queries.
      const provider = search?.provider ?? catalog.forRole("researcher", "mid").provider;
      return isVendor(provider) ? vendorSearch(provider, models, env) : null;
    }
  }
}
