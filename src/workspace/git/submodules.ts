import { posix, resolve } from "node:path";
import type { RepositorySettings } from "../settings.js";
import { tryGit } from "./git.js";

/** A repository's settings, with the configured repositories that all its channels may read among its `submodules`. */
export function withGrantedSubmodules(
  own: RepositorySettings,
  all: RepositorySettings[],
): RepositorySettings {
  // "*" leaves out channels that are shared with another organisation, so it covers only itself.
  const covering = all.filter(({ channels }) => own.channels.every((channel) => channels.includes(channel)));
  return { ...own, submodules: [...own.submodules, ...covering.map(locationOf)] };
}

const locationOf = ({ url, path }: RepositorySettings): string => url ?? resolve(path ?? "");

/** The same for the HTTPS and SSH addresses of one repository. */
function identity(location: string): string {
  const plain = location.replace(/^\w+:\/\/([^/@]*@)?/, "").replace(/^[^/@]*@([^/:]*):\/?/, "$1/");
  return posix
    .normalize(plain)
    .replace(/(\.git)?\/?$/, "")
    .toLowerCase();
}

/**
 * Where each granted submodule of a commit is fetched from, by its path. Anyone who can commit writes
 * `.gitmodules`, so it only chooses among the operator's addresses, and none of its own is ever called.
 */
export async function grantedSubmodules(
  gitFolder: string,
  commit: string,
  settings: RepositorySettings,
  parent = locationOf(settings),
): Promise<Map<string, string>> {
  const args = ["config", "--no-includes", "--null", "--list", "--blob", `${commit}:.gitmodules`];
  const listed = (await tryGit(gitFolder, args)).stdout.toString();
  const values = new Map(
    [...listed.matchAll(/([^\n\0]+)\n([^\0]*)\0/g)].map(([, key = "", value = ""]) => [key, value]),
  );
  const granted = new Map<string, string>();
  for (const [key, path] of values) {
    const url = key.endsWith(".path") ? values.get(key.replace(/path$/, "url")) : undefined;
    if (url === undefined) continue;
    const wanted = identity(/^\.\.?\//.test(url) ? `${identity(parent)}/${url}` : url);
    const location = settings.submodules.find((allowed) => identity(allowed) === wanted);
    if (location) granted.set(path, location);
  }
  return granted;
}
