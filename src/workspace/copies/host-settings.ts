import { existsSync, realpathSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { mavenStartup } from "../sandbox/maven-proxy.js";
import type { Variables } from "../settings.js";

// What the host's own package managers are told about certificates and registries. What setup
// leaves is read by models, so nothing with a credential in it is taken: that needs `setupEnv`.

const certificateVariable =
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO|NPM_CONFIG_CAFILE|npm_config_cafile)$/;
const registryVariable =
  /^(NPM_CONFIG_REGISTRY|npm_config_registry|COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)|YARN_(NPM_REGISTRY_SERVER|REGISTRY)|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX|GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB)|CARGO_REGISTRIES_\w+_INDEX)$/;
/** An address with a user, a password or a query. */
const credential = /:\/\/[^\s/]*@|:\/\/\S*\?/;

/** The variables that name certificate authorities. A command must be able to read each value. */
export function certificateSettings(variables: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, path]) =>
      path && certificateVariable.test(name) && existsSync(path) ? [[name, realpathSync(path)]] : [],
    ),
  );
}

export function registrySettings(variables: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value && registryVariable.test(name) && !credential.test(value) ? [[name, value]] : [],
    ),
  );
}

const matches = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([match]) => match).filter((match) => !credential.test(match));

/** For each file of a home folder: where else the host may keep it, and the part of it that names registries. */
const registryFiles: Record<string, { others?: string[]; part(text: string): string[] }> = {
  ".npmrc": { part: (text) => matches(text, /^(@[\w.-]+:)?registry *=.*/gm) },
  ".config/pip/pip.conf": {
    others: [".pip/pip.conf", "/etc/pip.conf"],
    part: (text) =>
      under("[global]", matches(text, /^((extra-)?index[-_]url|trusted[-_]host) *=.*(\n[ \t]+\S.*)*/gm)),
  },
  ".config/go/env": { part: (text) => matches(text, /^GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB)=.*/gm) },
  ".cargo/config.toml": {
    part: (text) =>
      text
        .split(/^(?=\[)/m)
        .filter((table) => /^\[(source|registries)\./.test(table))
        .flatMap((table) => matches(table, /^(\[.*\]|(replace-with|registry|index|protocol) *=.*)/gm)),
  },
  ".m2/settings.xml": {
    part(text) {
      const mirrors = matches(text.replace(/<!--.*?-->/gs, ""), /<mirror>.*?<\/mirror>/gs);
      return mirrors.length > 0 ? ["<settings><mirrors>", ...mirrors, "</mirrors></settings>"] : [];
    },
  },
};

function under(heading: string, lines: string[]): string[] {
  // Pip refuses a key that comes twice.
  const firsts = new Map(lines.toReversed().map((line) => [line.split("=")[0]?.trim(), line]));
  return lines.length > 0 ? [heading, ...firsts.values()] : [];
}

/**
 * Gradle would otherwise answer a check with the report of setup's run, if none of the inputs that the build
 * declares has changed. A test's data files are often not declared.
 */
const gradleStartup = `beforeProject { project ->
  project.tasks.withType(org.gradle.api.tasks.testing.AbstractTestTask).configureEach { task ->
    task.outputs.upToDateWhen { false }
    task.outputs.cacheIf { false }
  }
}
`;

export async function writeHomeFiles(home: string, variables: Variables): Promise<void> {
  const hostHome = variables.HOME ?? homedir();
  await writeFile(join(home, ".mavenrc"), mavenStartup);
  await mkdir(join(home, ".gradle/init.d"), { recursive: true });
  await writeFile(join(home, ".gradle/init.d/tiller.gradle"), gradleStartup);
  for (const [path, file] of Object.entries(registryFiles)) {
    const places = [path, ...(file.others ?? [])].map((place) =>
      place.startsWith("/") ? place : join(hostHome, place),
    );
    const texts = await Promise.all(places.map((place) => readFile(place, "utf8").catch(() => "")));
    const lines = file.part(texts.join("\n"));
    if (lines.length === 0) continue;
    await mkdir(dirname(join(home, path)), { recursive: true });
    await writeFile(join(home, path), `${lines.join("\n")}\n`);
  }
}
