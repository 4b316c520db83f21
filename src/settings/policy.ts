import type { Text } from "../text/sentence.js";
import type { Policy, RepositoryPolicy } from "../core/policy.js";
import { plus, type Spend, times } from "../core/kernel/spend.js";
import type { Catalog } from "../models/catalog.js";
import type { Tier } from "../models/settings.js";
import type { Library } from "../jobs/prompts/library.js";
import { syntaxExtensions } from "../workspace/checks/files.js";
import type { RepositorySettings } from "../workspace/settings.js";
import type { Config } from "./config.js";

/** The operator's settings, in the terms that the core decides by. */
export function policyOf(
  { config, rehearse }: { config: Config; rehearse: boolean },
  library: Library,
  catalog: Catalog,
  nativeMissing: Text | null,
  searches: boolean,
): Policy {
  const workers = [...library.roles.values()].flatMap(({ name, writes }) =>
    writes ? [[name, { writes }]] : [],
  );
  const repositories = Object.entries(config.repositories).map(([name, settings]) => [
    name,
    repositoryPolicy(settings),
  ]);
  const actions = Object.entries(config.actions).map(([name, action]) => [
    name,
    { ...action, needsNative: !rehearse },
  ]);
  const connections = Object.entries(config.connections).map(([name, { channels, description }]) => [
    name,
    { channels, description },
  ]);
  return {
    limits: config.limits,
    workers: Object.fromEntries(workers),
    repositories: Object.fromEntries(repositories),
    actions: Object.fromEntries(actions),
    connections: Object.fromEntries(connections),
    web: { channels: config.web.channels, searches },
    nativeMissing,
    parsable: syntaxExtensions,
    typical: typicalCosts(catalog),
  };
}

export function repositoryPolicy({
  channels,
  github,
  sandbox,
  setup,
  checks,
}: RepositorySettings): RepositoryPolicy {
  const hasCommands = setup !== undefined || checks.length > 0;
  return {
    channels,
    hasChecks: checks.length > 0,
    opensPullRequests: github !== undefined,
    sandbox: sandbox ?? (hasCommands ? "native" : null),
  };
}

/** A guess at the tokens that each call takes, priced on the configured models. It only feeds estimates. */
function typicalCosts(catalog: Catalog): Policy["typical"] {
  const call = (role: string, tier: Tier, inputTokens: number, outputTokens: number): Spend =>
    catalog.forRole(role, tier).cost({ inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0 });
  const round = [
    call("writer", "mid", 30_000, 6000),
    call("screener", "light", 6000, 500),
    call("reviewer", "strong", 12_000, 3000),
  ];
  const stage = [
    call("navigator", "strong", 12_000, 4000),
    call("sceptic", "strong", 12_000, 2000),
    call("acceptor", "strong", 6000, 1000),
  ];
  // A worker sends its inputs with each of about three turns, and its reviewer reads them once.
  // This is for 10,000 tokens, since a million in one call would bring in the surcharge on long prompts.
  const inputs = plus(call("writer", "mid", 30_000, 0), call("reviewer", "strong", 10_000, 0));
  const roundsPerStep = 1.5;
  return {
    step: times(round.reduce(plus), roundsPerStep),
    stage: stage.reduce(plus),
    millionInputTokens: times(inputs, 100 * roundsPerStep),
  };
}
