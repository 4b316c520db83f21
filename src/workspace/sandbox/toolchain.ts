import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../paths.js";

/** Programs that roles are told about, each with the argument that prints its version. */
export const versionArguments: Record<string, string> = {
  node: "--version",
  npm: "--version",
  python3: "--version",
  go: "version",
  cargo: "--version",
  java: "-version",
  ruby: "--version",
  php: "--version",
  gcc: "--version",
  make: "--version",
  git: "--version",
};

/** These are often links to an installation elsewhere too, but are too slow to be asked at every start. */
const buildTools = ["mvn", "gradle", "pnpm", "yarn"];

const words = (text: string): string[] => text.split(" ");
const under = (root: string, names: string): string[] => words(names).map((name) => join(root, name));

// Neither /usr nor /etc is shown whole: applications and their secrets live in /usr/src and /etc too.
const installed = "bin sbin lib lib32 lib64 libexec include share";
const systemPaths = [
  ...words("/bin /sbin /lib /lib32 /lib64"),
  ...under("/usr", installed),
  ...under("/usr/local", installed),
  ...under(
    "/etc",
    "alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group hosts nsswitch.conf localtime",
  ),
  ...under("/etc", "os-release protocols services mime.types fonts php java java-* python3*"),
  // Not Maven's settings.xml, which can hold passwords.
  ...under("/etc", "maven/m2.conf maven/logging"),
  ...under("/etc", "ssl/certs ssl/cert.pem ssl/openssl.cnf pki/tls/certs pki/ca-trust ca-certificates"),
  ...(process.platform === "darwin"
    ? [
        ...words("/System /dev /private/var/select /private/var/db/timezone /Applications/Xcode.app"),
        ...under("/Library", "Developer Java Frameworks"),
        ...["/opt/homebrew", "/usr/local"].flatMap((root) => under(root, "Cellar opt etc/openssl@3")),
      ]
    : []),
];

/** Settings that say where a toolchain is or which version to use. None holds a secret. */
const inherited = words("JAVA_HOME GOROOT PYENV_VERSION RBENV_VERSION RUSTUP_TOOLCHAIN");

export interface Toolchain {
  readable: string[];
  env: Record<string, string>;
}

/** What a command must see for the programs on `PATH` to work, and no more. */
export function findToolchain(): Toolchain {
  const listed = [...(process.env.PATH ?? "").split(delimiter), dirname(process.execPath)];
  const path = [...new Set(listed)].filter(isProgramFolder);
  const linkedTo = [...Object.keys(versionArguments), ...buildTools]
    .flatMap((program) => path.map((folder) => join(folder, program)).find(existsSync) ?? [])
    .map((program) => dirname(realpathSync(program)))
    .filter((folder) => !isPersonal(folder));
  const rustup = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");

  const env: Record<string, string> = { PATH: path.join(delimiter) };
  if (existsSync(rustup)) env.RUSTUP_HOME = rustup;
  for (const name of inherited) if (process.env[name]) env[name] = process.env[name];

  const found = [...path, ...linkedTo]
    .flatMap(installation)
    .concat(under(rustup, "toolchains settings.toml"));
  return { readable: [...new Set([...systemPaths, ...mountable(found.filter(existsSync))])], env };
}

/**
 * A link inside a folder that is shown is already there, and bubblewrap refuses to mount on it, as on
 * Debian's /usr/lib/go/src. What it points to is shown in its place.
 */
function mountable(paths: string[]): string[] {
  const shown = [...systemPaths.filter(existsSync), ...paths].map((path) => realpathSync(path));
  return paths.flatMap((path) => {
    const isInShown = shown.some((folder) => isWithin(realpathSync(dirname(path)), folder));
    return isInShown ? [realpathSync(path)].filter((target) => !isPersonal(target)) : [path];
  });
}

/** `npm start` puts Tiller's own packages on `PATH`, and they are no part of the toolchain. */
function isProgramFolder(folder: string): boolean {
  return isAbsolute(folder) && existsSync(folder) && !folder.includes("node_modules") && !isPersonal(folder);
}

/** Whether a folder is, or holds, the home folder or the one that Tiller runs in. */
function isPersonal(folder: string): boolean {
  const prefix = join(realpathSync(folder), "/");
  return [homedir(), process.cwd()].some((own) => join(own, "/").startsWith(prefix));
}

/**
 * A folder of programs, with the neighbours that they load. These are named one by one because
 * credentials are kept beside them, as in ~/.cargo/credentials.toml.
 */
function installation(folder: string): string[] {
  const root = dirname(folder);
  // A package from npm, such as pnpm, holds only what was published.
  if (basename(dirname(root)) === "node_modules" && !isPersonal(root)) return [root];
  if (!["bin", "shims"].includes(basename(folder)) || isPersonal(root)) return [folder];
  const has = (name: string): boolean => existsSync(join(root, name));
  return [
    folder,
    ...under(root, "bin lib lib64 libexec include pyvenv.cfg"),
    ...(has("shims") ? under(root, "versions version plugins installs pyenv.d rbenv.d") : []),
    ...(has("pkg/tool") ? under(root, "src pkg go.env VERSION") : []),
    // Maven's own archive, without its conf/settings.xml.
    ...(has("bin/m2.conf") ? under(root, "boot conf/logging") : []),
    ...(has("release") ? under(root, "conf jmods release") : []),
  ];
}
