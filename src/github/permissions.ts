import type { GitHubClient } from "./client.js";

/** Every permission that Tiller uses, with a request that fails without it where there is a harmless one. */
const permissions = [
  { name: "contents", label: "Contents", level: "write", use: "push", probe: "/git/refs" },
  {
    name: "pull_requests",
    label: "Pull requests",
    level: "write",
    use: "open pull requests, review and reply",
    probe: "/pulls",
  },
  {
    name: "workflows",
    label: "Workflows",
    level: "write",
    use: "push a change to .github/workflows",
    probe: null,
  },
  {
    name: "actions",
    label: "Actions",
    level: "read",
    use: "read failed jobs and their logs",
    probe: "/actions/runs?per_page=1",
  },
  {
    name: "statuses",
    label: "Commit statuses",
    level: "read",
    use: "read the results of other CI",
    probe: "/commits/HEAD/status",
  },
  {
    name: "checks",
    label: "Checks",
    level: "read",
    use: "see CI that reports through check runs",
    probe: "/commits/HEAD/check-runs?per_page=1",
  },
] as const;

export interface Permission {
  label: string;
  level: "read" | "write";
  use: string;
  /** Null when GitHub offers no way to find out. */
  granted: boolean | null;
}

/** An App's installation lists its permissions and a classic token its scopes. The rest is found by asking. */
export async function readPermissions(github: GitHubClient): Promise<Permission[]> {
  const installed = github.settings.app ? (await github.installation()).permissions : null;
  const scopes = (await github.page("")).headers["x-oauth-scopes"]?.toString().split(/,\s*/);
  const found: Permission[] = [];
  for (const { name, label, level, use, probe } of permissions) {
    const granted = installed
      ? installed[name] === "write" || installed[name] === level
      : probe
        ? await github.permits(level === "write" ? "POST" : "GET", probe)
        : (scopes?.includes("workflow") ?? null);
    found.push({ label, level, use, granted });
  }
  return found;
}
