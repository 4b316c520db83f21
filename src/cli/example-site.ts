import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Example } from "../playground/playback.js";
import { type Site, startSite } from "../playground/site.js";
import { packaged } from "../settings/package-files.js";
import type { WebSettings } from "../web/settings.js";

/** In a stored answer, stands for the address of the examples' pages. */
const SITE = "$site";

export interface ExampleSite extends Site {
  /** With the site's address in their answers. */
  examples: Example[];
  /** The operator's settings, with the examples' `channels` added and their search in use. */
  settings(operators: WebSettings, channels: string[]): WebSettings;
}

const pagesFolder = ({ name }: { name: string }): string => join(packaged("examples"), name, "pages");
export const hasPages = (example: { name: string }): boolean => existsSync(pagesFolder(example));

/** Serves each example's `pages/`. The port is kept in `portFile`, so that links outlast a restart. */
export async function hostPages(examples: Example[], portFile: string): Promise<ExampleSite> {
  const pages = new Map<string, string>();
  for (const folder of examples.filter(hasPages).map(pagesFolder)) {
    for (const file of readdirSync(folder))
      pages.set(`/${basename(file, ".html")}`, readFileSync(join(folder, file), "utf8"));
  }
  const kept = existsSync(portFile) ? Number(readFileSync(portFile, "utf8")) : 0;
  const site = await startSite({ pages, port: kept }).catch(() => startSite({ pages }));
  const { host, port } = new URL(site.origin);
  writeFileSync(portFile, port);
  return {
    ...site,
    examples: JSON.parse(JSON.stringify(examples).replaceAll(SITE, site.origin)) as Example[],
    settings: (operators, channels) => ({
      channels: [...operators.channels, ...channels],
      privateHosts: [...operators.privateHosts, host],
      search: { provider: "searxng", url: site.origin },
    }),
  };
}
