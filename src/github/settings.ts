export const publicApiUrl = "https://api.github.com";

/** How Tiller signs in. The App is used when both are given. */
export interface GitHubSettings {
  token?: string | undefined;
  app?: { id: string; privateKey: string } | undefined;
  apiUrl?: string | undefined;
}

/** Where the pages and git of the GitHub with this API are. */
export function webOrigin({ apiUrl = publicApiUrl }: GitHubSettings): string {
  return new URL(apiUrl).origin.replace("://api.", "://");
}
