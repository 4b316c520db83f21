interface Repository {
  name: string;
}

/** Why a repository or a sandbox could not be used. `said` is what a program printed. */
export const workspace = {
  noGit: ({ said }: { said: string }): string =>
    `Git could not be started (${said}). Install git and put it on the PATH.`,
  unknownRepository: ({ name }: Repository): string =>
    `There is no repository named ${name}. Add it under repositories in tiller.yml.`,
  noDefaultBranch: ({ name }: Repository): string =>
    `The repository ${name} has no default branch. Give it a first commit, or set repositories.${name}.base in tiller.yml.`,
  commitGone: ({ name, commit }: Repository & { commit: string }): string =>
    `The commit ${commit} that this task started from is no longer in ${name}. Restore it, or start a new task.`,
  otherOwner: ({ name }: Repository): string =>
    `The repository ${name} belongs to another user, so git refuses it. Give it to the user that Tiller runs as, or set a url under repositories.${name} in tiller.yml.`,
  notFetched: ({ name, said }: Repository & { said: string }): string =>
    `The repository ${name} could not be fetched (${said}). Check its url or path and its base under repositories.${name} in tiller.yml, and that GITHUB_TOKEN may read it if it is private.`,
  submoduleNotFetched: ({ name, path, said }: Repository & { path: string; said: string }): string =>
    `The submodule ${path} of ${name} could not be fetched (${said}). Check that its commit was pushed, and that GITHUB_TOKEN may read it if it is private.`,
  setupVariableUnset: ({ name, variable }: Repository & { variable: string }): string =>
    `repositories.${name}.setupEnv in tiller.yml needs ${variable} to be set.`,
  setupVariableShort: ({
    name,
    variable,
    minLength,
  }: Repository & { variable: string; minLength: number }): string =>
    `${variable} has under ${minLength} characters, too few to be kept secret. If it is no secret, take it out of repositories.${name}.setupEnv in tiller.yml and set it in the setup command.`,
  setupCopies: ({ name, path }: Repository & { path: string }): string =>
    `The setup command of ${name} installs a copy of ${path}, so tests would run on the base and not on the change. Install it as editable (pip install -e) in repositories.${name}.setup in tiller.yml.`,
  setupBuilds: ({ name, path }: Repository & { path: string }): string =>
    `Checks do not get the code that setup builds from the base, such as ${path}, since tests of it would pass on a broken change. If they need it, put the build before them in repositories.${name}.checks in tiller.yml.`,
  setupFailed: ({
    name,
    setup,
    exitCode,
    said,
  }: Repository & { setup: string; exitCode: number | null; said: string }): string =>
    `The setup command of ${name}, \`${setup}\`, ${exitCode === null ? "was stopped" : `failed with exit status ${exitCode}`}. Check setup under repositories.${name} in tiller.yml, and that setupHosts names every host it needs. It printed: ${said || "nothing"}`,
  shuttingDown: "The command was stopped because Tiller is shutting down.",
  printedNothing: "The command printed nothing.",
  exitedWith: ({ output, exitCode }: { output: string; exitCode: number }): string =>
    `${output}\n[Exit status ${exitCode}]`.trim(),
  amongInstalled:
    "It is among the installed dependencies, which no step may change. Remove it, and change the manifest if you need another version.",

  // What the native sandbox lacks
  installPrograms: ({ programs }: { programs: string[] }): string =>
    `Install ${programs.join(", ")} (on Debian or Ubuntu: sudo apt-get install ${programs.join(" ")}) and restart Tiller.`,
  sandboxFailed: ({ said }: { said: string }): string =>
    `The native sandbox failed its test run (${said || "no answer in time"}).`,
  needsOtherSystem: ({ cause }: { cause: string }): string =>
    `${cause} It needs Linux, or macOS with sandbox-exec allowed.`,
  needsNamespaces: ({ cause }: { cause: string }): string =>
    `${cause} Allow unprivileged user namespaces: on Ubuntu 24.04 or later, run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; in Docker, pass --security-opt with each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.`,
};
