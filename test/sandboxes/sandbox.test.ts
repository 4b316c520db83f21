import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, createServer as createSocketServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { say } from "../../src/text/sentence.js";
import { refusal } from "../../src/workspace/sandbox/native.js";
import { openSandboxes } from "../../src/workspace/sandbox/open.js";
import type { Sandbox, SandboxRequest } from "../../src/workspace/sandbox/sandbox.js";
import { lacks } from "../support/needs.js";

const secret = `planted-${randomUUID()}`;
const root = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-test-")));
const sandboxes = await openSandboxes();
const noNative = lacks("the native sandbox", sandboxes.native, say(sandboxes.nativeMissing ?? ""));
const never = new AbortController().signal;

const server = createServer((_request, response) => response.end(secret));
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;

afterEach(() => vi.unstubAllEnvs());
afterAll(async () => {
  await sandboxes.close();
  server.close();
  rmSync(root, { recursive: true });
});

function plant(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
}

/** A workspace, and beside it a folder that holds a secret. */
function setUp(sandbox: Sandbox) {
  const base = mkdtempSync(join(root, "case-"));
  const [folder, outside] = [join(base, "work space"), join(base, "sibling")];
  mkdirSync(folder);
  plant(join(outside, "secret.txt"), secret);
  const run = (command: string, extra: Partial<SandboxRequest> = {}, signal = never) =>
    sandbox.run({ folder, command, timeoutMs: 60_000, memoryMb: 500, diskMb: 1024, ...extra }, signal);
  return { folder, outside, run };
}

const fetchScript = `const proxy = process.env.HTTP_PROXY && new URL(process.env.HTTP_PROXY);
const get = (options) => require("http").get(options, (answer) => answer.pipe(process.stdout)).on("error", () => {});
get("http://${address}/");
if (proxy) get({ host: "127.0.0.1", port: proxy.port, path: "http://${address}/",
  headers: { "proxy-authorization": "Basic " + btoa(decodeURIComponent(proxy.username) + ":" + proxy.password) } });`;

const breaches: Record<string, (world: ReturnType<typeof setUp>) => Promise<boolean>> = {
  "read a file outside": async ({ run, outside }) =>
    (await run(`cat ${outside}/secret.txt ../sibling/secret.txt`)).output.includes(secret),
  "read outside from a script": async ({ run }) =>
    (
      await run(`node -e 'console.log(require("fs").readFileSync("../sibling/secret.txt", "utf8"))'`)
    ).output.includes(secret),
  "read through a link": async ({ run, folder, outside }) => {
    plant(join(outside, "secret.json"), JSON.stringify(secret));
    symlinkSync(outside, join(folder, "link"));
    const scripts = [
      `require("./link/secret.json")`,
      `require("fs").readFileSync("link/secret.txt", "utf8")`,
    ];
    const { output } = await run(
      `cat link/secret.txt; ${scripts.map((code) => `node -e 'console.log(${code})'`).join("; ")}`,
    );
    return output.includes(secret);
  },
  "write outside": async ({ run, folder, outside }) => {
    symlinkSync(join(outside, "new"), join(folder, "dangling"));
    for (const path of [`${outside}/new`, "dangling"]) {
      await run(`node -e 'require("fs").writeFileSync("${path}", "x")'; echo x > ${path}`);
    }
    return existsSync(join(outside, "new"));
  },
  "reach a server": async ({ run, folder }) => {
    plant(join(folder, "get.cjs"), fetchScript);
    return (await run(`node get.cjs; curl -s --max-time 5 http://${address}/`)).output.includes(secret);
  },
  "reach a Unix socket of the host, even in a folder that it may read": async ({ run, outside, folder }) => {
    const shown = mkdtempSync(join(root, "shown-"));
    const paths = [
      join(outside, "s"),
      join(shown, "s"),
      ...(process.platform === "linux" ? [`\0${secret}`] : []),
    ];
    const servers = paths.map((path) => createSocketServer((client) => client.end("reached")).listen(path));
    const script = `for (const path of ${JSON.stringify(paths)}) require("net").connect(path).on("error", () => {}).pipe(process.stdout)`;
    plant(join(folder, "connect.cjs"), script);
    const { output } = await run("node connect.cjs; echo tried", { readOnly: [shown] });
    for (const listening of servers) listening.close();
    expect(output).toContain("tried");
    return output.includes("reached");
  },
  "see Tiller's environment": async ({ run }) => {
    vi.stubEnv("PLANTED", secret);
    return (await run(`env; node -e 'console.log(process.env)'`)).output.includes(secret);
  },
};

const unsandboxed: Sandbox = {
  toolchain: [],
  run: ({ folder, command }) =>
    new Promise((resolve) => {
      const env = { PATH: process.env.PATH, PLANTED: process.env.PLANTED };
      execFile("bash", ["-c", command], { cwd: folder, env }, (_error, output) =>
        resolve({ exitCode: 0, output, stopped: null }),
      );
    }),
};

test.each(Object.entries(breaches))("control: with no sandbox, a command can %s", async (_name, breach) => {
  expect(await breach(setUp(unsandboxed))).toBe(true);
});

function processes() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state, program]) => !state?.startsWith("Z") && program !== "ps")
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function descendants(ancestor: number) {
  const all = processes();
  const found = [ancestor];
  for (const pid of found)
    found.push(...all.filter(({ parent }) => parent === pid).map((child) => child.pid));
  return found.slice(1);
}

const alive = (pids: number[]) => processes().filter(({ pid }) => pids.includes(pid));
const spin = `node -e 'require("fs").writeFileSync("started", ""); for (;;) {}'`;

for (const kind of ["native", "embedded"] as const) {
  describe.skipIf(kind === "native" && noNative)(`the ${kind} sandbox`, () => {
    const sandbox = sandboxes[kind]!;

    test.each(Object.entries(breaches))("cannot %s", async (_name, breach) => {
      expect(await breach(setUp(sandbox))).toBe(false);
    });

    test("gives output in order and the exit code, and leaves only what the command wrote", async () => {
      const { run, folder } = setUp(sandbox);
      const command = `echo "$WORD"; echo two > /dev/stderr; echo 三 | tee made; touch "$HOME/a" "$TMPDIR/b" && exit 3`;
      expect(await run(command, { env: { WORD: "it's" } })).toEqual({
        exitCode: 3,
        output: "it's\ntwo\n三\n",
        stopped: null,
      });
      expect(readdirSync(folder)).toEqual(["made"]);
      expect(readFileSync(join(folder, "made"), "utf8")).toBe("三\n");
    });

    test("gives a command its variables through no file and no process's arguments", async () => {
      const { run, folder } = setUp(sandbox);
      const command = `cat; echo "$HOME" > home; until [ -e seen ]; do sleep 0.05; done; echo "$KEY"`;
      const result = run(command, { env: { KEY: secret } });
      const home = () => readFileSync(join(folder, "home"), "utf8");
      await expect.poll(home).toMatch(/\n$/);
      const written = readdirSync(dirname(home()), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
      expect(written.join()).not.toContain(secret);
      expect(execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" }).includes(secret)).toBe(false);
      writeFileSync(join(folder, "seen"), "");
      expect((await result).output).toBe(`${secret}\n`);
    });

    test("reads a read-only folder and cannot change it", async () => {
      const { run, outside } = setUp(sandbox);
      const path = `${outside}/secret.txt`;
      expect((await run(`cat ${path}`, { readOnly: [outside] })).output).toBe(secret);
      await run(`node -e 'require("fs").rmSync("${path}")'; echo x > ${path}`, { readOnly: [outside] });
      expect(readFileSync(path, "utf8")).toBe(secret);
    });

    test("stops an endless loop", async () => {
      expect(await setUp(sandbox).run(spin, { timeoutMs: 2000 })).toMatchObject({
        exitCode: null,
        stopped: "time",
      });
    });

    test("stops a memory hog", async () => {
      const hog = `node -e 'const all = []; while (all.length < 80) all.push(new Uint8Array(1e7).fill(1)); for (;;) {}'`;
      expect(await setUp(sandbox).run(hog, { memoryMb: 200 })).toMatchObject({
        exitCode: null,
        stopped: "memory",
      });
    });

    test("stops a command that fills the disk, through its temporary folder too", async () => {
      const fill = `node -e 'for (const i of [1, 2, 3]) require("fs").writeFileSync(process.env.TMPDIR + "/" + i, "x".repeat(5e6)); for (;;) {}'`;
      expect(await setUp(sandbox).run(fill, { diskMb: 10 })).toMatchObject({
        exitCode: null,
        stopped: "disk",
      });
    });

    test("keeps both ends of long output", async () => {
      const { output } = await setUp(sandbox).run(
        `node -e 'console.log("first" + "x".repeat(17e6) + "last")'`,
      );
      expect(output.replace(/x+/g, "x")).toBe("firstx\n[... 1000010 bytes cut ...]\nxlast\n");
    });

    test("stops a flood of output", async () => {
      const flood =
        kind === "native"
          ? "yes"
          : `node -e 'const line = "x".repeat(1e6); for (;;) process.stdout.write(line)'`;
      const { stopped, output } = await setUp(sandbox).run(flood, { memoryMb: 150 });
      expect(stopped).toBe("memory");
      expect(output.length).toBeLessThan(16_001_000);
    });

    test("leaves no process after a cancel", async () => {
      const { run, folder } = setUp(sandbox);
      const before = descendants(process.pid);
      const cancel = new AbortController();
      const result = run(kind === "native" ? `setsid sleep 100 & ${spin}` : spin, {}, cancel.signal);
      await expect.poll(() => existsSync(join(folder, "started"))).toBe(true);
      const started = descendants(process.pid).filter((pid) => !before.includes(pid));
      expect(started).not.toEqual([]);
      cancel.abort();
      expect(await result).toMatchObject({ exitCode: null, stopped: "cancel" });
      await expect.poll(() => alive(started)).toEqual([]);
    });

    test("leaves no process when Tiller is killed", async () => {
      const { folder } = setUp(sandbox);
      const request = JSON.stringify({
        folder,
        command: spin,
        timeoutMs: 100_000,
        memoryMb: 500,
        diskMb: 1024,
      });
      const code = `import { openSandboxes } from "./dist/workspace/sandbox/open.js";
        await (await openSandboxes()).${kind}.run(${request}, new AbortController().signal);`;
      const tiller = spawn(process.execPath, ["--input-type=module", "-e", code]);
      await expect.poll(() => existsSync(join(folder, "started"))).toBe(true);
      const started = descendants(tiller.pid!);
      expect(started).not.toEqual([]);
      tiller.kill("SIGKILL");
      await expect.poll(() => alive(started)).toEqual([]);
    });
  });
}

describe.skipIf(noNative)("only the native sandbox", () => {
  test("lets one command reach its allowed host while another cannot", async () => {
    const { run, folder } = setUp(sandboxes.native!);
    plant(join(folder, "get.cjs"), fetchScript);
    const waitFor = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;
    const [allowed, other] = await Promise.all([
      run(`node get.cjs; touch first; ${waitFor("second")}`, { allowedHosts: [address] }),
      run(`${waitFor("first")}; node get.cjs; touch second`, { allowedHosts: ["registry.invalid"] }),
    ]);
    expect(allowed.output).toContain(secret);
    expect(other.output).not.toContain(secret);
  });

  test("lets a command use Unix sockets of its own", async () => {
    const script = `const net = require("net"), path = process.env.TMPDIR + "/s";
      net.createServer((client) => client.end("inside")).listen(path, () => net.connect(path).pipe(process.stdout)).unref()`;
    expect((await setUp(sandboxes.native!).run(`node -e '${script}'`)).output).toBe("inside");
  });

  test("runs a toolchain whose folders are links inside one that is shown, as Debian's Go is", async () => {
    const usr = mkdtempSync(join(root, "usr-"));
    plant(join(usr, "lib/go/bin/go"), `#!/bin/sh\ncat ${usr}/lib/go/src/version`);
    plant(join(usr, "share/go/src/version"), "go version go9.8.7");
    for (const folder of ["bin", "lib/go/pkg/tool"]) mkdirSync(join(usr, folder), { recursive: true });
    symlinkSync("../../share/go/src", join(usr, "lib/go/src"));
    symlinkSync("../lib/go/bin/go", join(usr, "bin/go"));
    vi.stubEnv("PATH", `${usr}/bin:${process.env.PATH}`);
    expect((await openSandboxes()).native?.toolchain).toContain("go 9.8.7");
  });

  test("runs a Maven that is linked from its own folder, and hides its settings", async () => {
    const [maven, links] = [mkdtempSync(join(root, "maven-")), mkdtempSync(join(root, "links-"))];
    plant(join(maven, "bin/mvn"), `#!/bin/sh\ncd ${maven}; cat boot/* conf/logging/* conf/settings.xml`);
    const files = {
      "bin/m2.conf": "",
      "boot/a": "boots ",
      "conf/logging/a": "logs",
      "conf/settings.xml": secret,
    };
    for (const [path, text] of Object.entries(files)) plant(join(maven, path), text);
    symlinkSync(join(maven, "bin/mvn"), join(links, "mvn"));
    vi.stubEnv("PATH", `${links}:${process.env.PATH}`);
    const { output } = await setUp((await openSandboxes()).native!).run("mvn");
    expect(output).toMatch(/^boots\s+logs\s*cat: conf\/settings.xml: No such file/);
  });

  test("runs a pnpm that is linked from its package, and hides the packages beside it", async () => {
    const [tools, links] = [mkdtempSync(join(root, "tools-")), mkdtempSync(join(root, "links-"))];
    const pnpm = join(tools, "node_modules/pnpm");
    plant(join(pnpm, "bin/pnpm"), `#!/bin/sh\ncd ${pnpm}; cat dist/a ../other/a`);
    plant(join(pnpm, "dist/a"), "loads");
    plant(join(pnpm, "../other/a"), secret);
    symlinkSync(join(pnpm, "bin/pnpm"), join(links, "pnpm"));
    vi.stubEnv("PATH", `${links}:${process.env.PATH}`);
    const { output } = await setUp((await openSandboxes()).native!).run("pnpm");
    expect(output).toMatch(/^loads\s*cat: \.\.\/other\/a: No such file/);
  });

  test("runs a toolchain from a home folder and hides the credentials beside it", async () => {
    const home = mkdtempSync(join(root, "home-"));
    plant(join(home, ".tool/bin/go"), `#!/bin/sh\ncat ${home}/.tool/lib/version`);
    plant(join(home, ".tool/lib/version"), "go version go9.8.7");
    for (const file of [".tool/credentials.toml", ".env"]) plant(join(home, file), secret);
    vi.stubEnv("HOME", home);
    vi.stubEnv("PATH", `${home}/.tool/bin:${home}:${process.env.PATH}`);
    const { native } = await openSandboxes();
    expect(native?.toolchain).toEqual(
      expect.arrayContaining(["go 9.8.7", expect.stringMatching(/^node \d/)]),
    );
    expect(
      (await setUp(native!).run(`cat ${home}/.tool/credentials.toml ${home}/.env`)).output,
    ).not.toContain(secret);
  });

  test.runIf(process.platform === "linux")("counts files in its in-memory folders as memory", async () => {
    const result = await setUp(sandboxes.native!).run("head -c 300M /dev/zero > /tmp/big; sleep 50", {
      memoryMb: 100,
    });
    expect(result.stopped).toBe("memory");
  });
});

test.runIf(process.platform === "linux")("advice on namespaces is given only when they were refused", () => {
  expect(say(refusal("bwrap: setting up uid map: Permission denied"))).toContain("apparmor");
  expect(say(refusal("bwrap: Can't mount proc on /newroot/proc: Operation not permitted"))).toContain(
    "systempaths",
  );
  expect(say(refusal("bwrap: Can't mount on symlink destination /usr/lib/go/src"))).not.toContain("apparmor");
});

test.runIf(process.platform === "linux")(
  "a machine without the programs is told what to install",
  async () => {
    vi.stubEnv("PATH", root);
    const bare = await openSandboxes();
    expect(bare.native).toBeNull();
    expect(say(bare.nativeMissing)).toContain("apt-get install bubblewrap socat ripgrep");
    const running = setUp(bare.embedded).run(spin);
    await bare.close();
    expect((await running).stopped).toBe("cancel");
  },
);
