import { readlink } from "node:fs/promises";
import { join } from "node:path";
import { JobFault } from "../../core/kernel/fault.js";
import { sure } from "../../core/kernel/decision.js";
import { sentence } from "../../text/sentence.js";
import type { Mirror } from "../git/mirror.js";
import type { Variables } from "../settings.js";
import { filesHolding, removePath } from "./disk.js";
import { scan } from "./scan.js";

/** A shorter value would be found in files by chance. */
const minLength = 8;

/** The values of a repository's `setupEnv`. */
export function setupSecrets({ name, settings }: Mirror, variables: Variables): Record<string, string> {
  return Object.fromEntries(
    settings.setupEnv.map((variable) => {
      const value = variables[variable];
      if (value !== undefined && longestLine(value).length >= minLength) return [variable, value];
      const cause =
        value === undefined
          ? sentence("workspace.setupVariableUnset", { name, variable })
          : sentence("workspace.setupVariableShort", { name, variable, minLength });
      throw new JobFault({ kind: "lasting", cause });
    }),
  );
}

function longestLine(text: string): string {
  return text.split("\n").reduce((longest, line) => (line.length > longest.length ? line : longest));
}

/** The ways in which package managers write a secret down: as it is, in an address, and in Base64 behind a user name. */
export function spellingsOf(secrets: string[]): string[] {
  const parts = secrets.flatMap((secret) => {
    const url = URL.parse(secret);
    return [
      ...secret.split("\n").filter((line) => !line.startsWith("-----")),
      url?.password || url?.username || "",
    ];
  });
  const spellings = parts
    .filter((part) => part.length >= minLength)
    .flatMap((part) => {
      // Base64 takes three bytes at a time, so what comes before decides which of three texts appears.
      const groups = [0, 1, 2].map((skipped) => Buffer.from(part).subarray(skipped));
      const encoded = groups.map((bytes) => bytes.toString("base64", 0, bytes.length - (bytes.length % 3)));
      return [part, encodeURIComponent(part), ...encoded];
    });
  return [...new Set(spellings)];
}

/** Removes every file that holds one of these, and whatever has one in its name or its link. Gives how many. */
export async function removeHolding(folder: string, spellings: string[]): Promise<number> {
  if (spellings.length === 0) return 0;
  const holds = (text: string): boolean => spellings.some((spelling) => text.includes(spelling));
  const found = new Set(await filesHolding(folder, spellings, "all"));
  for (const [path, { kind }] of sure(await scan(folder), "a setup whose folders can be read").listing) {
    if (holds(path) || (kind === "link" && holds(await readlink(join(folder, path))))) found.add(path);
  }
  for (const path of found) await removePath(join(folder, path));
  return found.size;
}
