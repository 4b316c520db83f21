import { say, sentence } from "../../../text/sentence.js";
import type { Suggested } from "../../../core/intake/survey.js";
import { sure } from "../../../core/kernel/decision.js";
import type { RepositorySettings } from "../../../workspace/settings.js";
import type { Workspaces } from "../../../workspace/workspace.js";
import { repositoryPolicy } from "../../../settings/policy.js";
import { type Finding, fail, note, ok } from "./finding.js";

export function checkSandbox(workspaces: Workspaces): Finding[] {
  const { nativeMissing } = workspaces;
  return nativeMissing === null
    ? [ok(`The native sandbox works, with ${workspaces.toolchain("native").join(", ")}.`)]
    : [note(`Code runs in the embedded sandbox only. ${say(nativeMissing)}`)];
}

/** Does what a task does before its first step: fetch, set up, and run the checks on the base. */
export async function checkRepository(
  workspaces: Workspaces,
  name: string,
  settings: RepositorySettings,
): Promise<Finding[]> {
  const sandbox = repositoryPolicy(settings).sandbox ?? "embedded";
  if (sandbox === "native" && workspaces.nativeMissing !== null)
    return [fail(`Its commands need the native sandbox. ${say(workspaces.nativeMissing)}`)];
  const { commit, removed, survey } = await workspaces.prepare(name, sandbox, new AbortController().signal);
  const { runs, suggested } = sure(survey.trial, "the trial of a survey that was just made");
  const failing = [...survey.failingAlready];
  const tried = runs.map(({ command, tests, failure }) => {
    if (failure !== null) {
      const printed = failure === "" ? "It printed nothing." : `Its output ends: ${failure}`;
      return fail(
        `On the base, ${failing.shift()}. Repair it, or correct repositories.${name}.checks in tiller.yml. ${printed}`,
      );
    }
    return tests
      ? ok(`${command} passes: ${tests} ${tests === 1 ? "test" : "tests"}.`)
      : ok(`${command} passes, uncounted: it reports no tests, so only its exit status is judged.`);
  });
  return [
    ok(`Fetched ${commit.slice(0, 12)}${settings.setup ? ", and its setup command passes" : ""}.`),
    ...tried,
    ...removed.slice(0, 1).map((path) => note(say(sentence("workspace.setupBuilds", { name, path })))),
    ...missingSettings(name, settings, suggested),
  ];
}

/** The suggestions are in YAML's one-line form, so that they can be pasted into tiller.yml. */
function missingSettings(name: string, settings: RepositorySettings, suggested: Suggested): Finding[] {
  const yaml = (key: keyof Suggested): string => `${key}: ${JSON.stringify(suggested[key])}`;
  const notes: Finding[] = [];
  if (!settings.setup && suggested.setup)
    notes.push(note(`It has no setup. Its manifests suggest ${yaml("setup")} and ${yaml("setupHosts")}`));
  if (settings.checks.length === 0) {
    const hint = suggested.checks.length > 0 ? ` Its manifests suggest ${yaml("checks")}` : "";
    notes.push(note(`It has no checks: add repositories.${name}.checks.${hint}`));
  }
  return notes;
}
