import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { createServer as createProxy } from "node:http";
import { type AddressInfo, connect, type Server } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { lacks, onPath } from "../support/needs.js";
import { git, temporaryRepository } from "../support/repository.js";
import { filesHolding, temporaryFolder } from "../support/store.js";
import { saying } from "../support/text.js";
import { lacksNative, limits, run, signal, startTask, write } from "../workspace/task.js";

const noNative = await lacksNative();
type Task = Awaited<ReturnType<typeof startTask>>;
const check = async (task: Task, command: string) =>
  (await task.check({ checks: [{ kind: "command", command }] })).runs[0].output;
const kept = (folder: string, kind: string) =>
  readdirSync(join(folder, "copies")).flatMap((own) =>
    readdirSync(join(folder, "copies", own)).filter((name) => name.startsWith(kind)),
  );

describe.skipIf(noNative)("a copy that is used again", () => {
  const setup =
    "mkdir -p node_modules/a ~/cache && echo 1 | tee node_modules/a/{x,y,z} ~/cache/x && chmod 555 ~/cache";
  const everything = `for d in . ~; do (cd $d; find . -printf '%p %y %m %n\\n' | sort; find . -type f | sort | xargs cat); done`;

  it("shows a check nothing of what a command did to sources, dependencies or the home folder", async () => {
    const [folder, outside] = [temporaryFolder(), temporaryFolder()];
    const { remote } = temporaryRepository({
      "deps.lock": "1\n",
      "src/a": "1\n",
      "lib/b": "1\n",
      ".gitignore": "out\n",
    });
    const task = await startTask({ folder, repository: { path: remote, setup } });
    const [copy] = kept(folder, "copy-");
    const before = await check(task, everything);
    expect(before).toContain("./cache/x");
    const tamper = `for f in src/a node_modules/a/x ~/cache/x; do touch -r $f $TMPDIR/t; echo 2 > $f; touch -r $TMPDIR/t $f; done
      ln node_modules/a/y linked; rm node_modules/a/z; mkfifo node_modules/a/z; mkdir out node_modules/b; touch out/o ~/.bashrc
      rm -r lib; ln -s ${outside} lib; chmod 700 src; echo done`;
    expect(await check(task, tamper)).toBe("done\n");
    expect(await check(task, everything)).toBe(before);
    await task.batch([run("echo 2 | tee node_modules/a/x node_modules/a/new ~/cache/x out")]);
    expect(await check(task, everything)).toBe(before);
    expect((await task.call(run("cat node_modules/a/{x,new} out 2>/dev/null"))).output).toMatch(/^1\n2\n\[/);
    expect(kept(folder, "copy-")).toEqual([copy]);
    expect(readdirSync(outside)).toEqual([]);
    expect(filesHolding(join(folder, "copies"), "add a cache")).toEqual([]);
  });

  it("is given up if a command leaves a name that cannot be read back", async () => {
    const task = await startTask({ repository: { path: temporaryRepository({ a: "" }).remote } });
    await check(task, String.raw`touch $'\xff'`);
    expect(await check(task, "ls")).toBe("_thread\na\n");
  });

  it("keeps a task's build over what setup built, for that task only", async () => {
    const { remote } = temporaryRepository({ ".gitignore": "dist\n" });
    const task = await startTask({ repository: { path: remote, setup: "mkdir dist; echo base > dist/a" } });
    const { results } = await task.batch([run("echo mine | tee dist/a > dist/b"), run("cat dist/*")]);
    expect(results[1].output).toBe("mine\nmine\n[Exit status 0]");
    task.workspace.taskId = "T2";
    expect((await task.call(run("cat dist/*"))).output).toBe("base\n[Exit status 0]");
  });
});

describe.skipIf(noNative)("the disk", () => {
  it("is given back when a command is stopped for filling it", async () => {
    const folder = temporaryFolder();
    const repository = { path: temporaryRepository({}).remote };
    const task = await startTask({ folder, repository, limits: { ...limits, diskMb: 20 } });
    const { output } = await task.call(run("echo 1 > a; head -c 30M /dev/zero > big; sleep 90"));
    expect(output).toContain("writing over 20 MB");
    expect([task.tree, kept(folder, "copy-")]).toEqual([null, []]);
  });

  it("holds no more installations than the cache allows", async () => {
    const folder = temporaryFolder();
    const { remote } = temporaryRepository({ "deps.lock": "0" });
    const repository = {
      path: remote,
      setup: "mkdir .venv; cp deps.lock .venv; head -c 1M /dev/zero > .venv/big",
    };
    const task = await startTask({ folder, repository, limits: { ...limits, cacheMb: 1 } });
    for (const version of ["1", "2", "0"]) {
      const { results } = await task.batch([write("deps.lock", version), run("cat .venv/deps.lock")]);
      expect(results[1].output[0]).toBe(version);
      expect(kept(folder, "setup-").length + kept(folder, "copy-").length).toBeLessThanOrEqual(3);
    }
  });
});

describe.skipIf(noNative)("setupEnv", () => {
  const token = "dummy-registry-token";
  // Says whether it had the token, in the cache that the next run starts from, and leaks it as installers do.
  const setup = `mkdir -p node_modules; echo "$(cat deps.lock)\${TOKEN:+ with}" >> ~/runs
    if [ "$TOKEN" ]; then echo "_auth=$(printf ci:$TOKEN | base64)" > ~/.npmrc; printf "\\0$TOKEN" > node_modules/log; ln -s $TOKEN link; fi`;
  const setting = (path: string, command = setup) => ({
    repository: { path, setup: command, setupEnv: ["TOKEN"] },
    variables: { TOKEN: token },
  });

  it("reaches the base's own setup, and no command, check, kept file or other manifest", async () => {
    const folder = temporaryFolder();
    const { remote, clone, commit, first } = temporaryRepository({ "deps.lock": "old" });
    commit({ "deps.lock": "base" });
    const task = await startTask({ folder, ...setting(remote) });
    const everywhere = "cat ~/runs; env | grep TOKEN; find . ~ -name .npmrc -o -name log -o -name link";
    expect(await check(task, everywhere)).toBe("base with\n");
    expect(filesHolding(folder, token)).toEqual([]);

    const { results } = await task.batch([write("deps.lock", "task"), run(everywhere)]);
    expect(results[1].output).toBe("base with\ntask\n[Exit status 0]");
    task.tree = null;
    expect(await check(task, everywhere)).toBe("base with\n");

    git(clone, ["switch", "--create", "theirs"]);
    for (const [other, lock] of [
      [commit({ "deps.lock": "branch" }), "branch"],
      [first, "old"],
    ] as const) {
      await task.workspaces.prepare("app", "native", signal, other);
      task.workspace.base = { repository: "app", commit: other };
      expect(await check(task, everywhere)).toBe(`base with\n${lock}\n`);
    }
  });

  it("is hidden in a failure, and refused when unset or too short to hide", async () => {
    const { remote } = temporaryRepository({});
    const fails = (text: RegExp) => ({ fault: { cause: saying(text) } });
    await expect(startTask(setting(remote, "echo got $TOKEN; false"))).rejects.toMatchObject(
      fails(/got \[hidden\]$/),
    );
    await expect(startTask({ ...setting(remote), variables: {} })).rejects.toMatchObject(
      fails(/needs TOKEN/),
    );
    await expect(startTask({ ...setting(remote), variables: { TOKEN: "ci" } })).rejects.toMatchObject(
      fails(/under 8/),
    );
  });
});

async function listen(server: Server) {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

it.skipIf(noNative)(
  "installs from the host's registry, through its proxy and under its CA, and keeps their passwords out",
  async () => {
    const home = temporaryFolder();
    const [key, cert] = [join(home, "key.pem"), join(home, "ca.pem")];
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=registry.invalid -addext subjectAltName=DNS:registry.invalid";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
    const packument = {
      name: "left",
      "dist-tags": { latest: "7.7.7" },
      versions: { "7.7.7": { name: "left", version: "7.7.7" } },
    };
    const tls = { key: readFileSync(key), cert: readFileSync(cert) };
    const port = await listen(
      createServer(tls, (_request, response) => response.end(JSON.stringify(packument))),
    );
    const signedIn: unknown[] = [];
    const proxy = createProxy().on("connect", ({ headers }, client) => {
      signedIn.push(headers["proxy-authorization"]);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client
        .on("error", () => {})
        .pipe(connect(port, "127.0.0.1").on("error", () => {}))
        .pipe(client);
    });
    vi.stubEnv("HTTPS_PROXY", `http://me:dummy-password@127.0.0.1:${await listen(proxy)}`);
    vi.stubEnv("NO_PROXY", undefined);
    onTestFinished(() => void vi.unstubAllEnvs());
    const files = {
      ".npmrc": "registry=https://registry.invalid/\n//registry.invalid/:_authToken=dummy-password\n",
      ".config/pip/pip.conf":
        "[global]\nindex-url = https://pip.invalid\nextra-index-url = https://me:dummy-password@pip.invalid\n",
      ".cargo/config.toml":
        '[registries.own]\nindex = "sparse+https://cargo.invalid/"\ntoken = "dummy-password"\n',
      ".m2/settings.xml":
        "<settings><servers><password>dummy-password</password></servers><mirrors><mirror><url>https://maven.invalid</url></mirror></mirrors></settings>",
    };
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    }
    const task = await startTask({
      repository: {
        path: temporaryRepository({}).remote,
        setup: "npm view left version --fetch-retries=0 --no-update-notifier > ~/version && env > ~/env",
        setupHosts: ["registry.invalid"],
      },
      variables: {
        HOME: home,
        NODE_EXTRA_CA_CERTS: cert,
        GOPROXY: "https://go.invalid",
        COREPACK_INTEGRITY_KEYS: '{"npm":[]}',
        UV_INDEX: "https://dummy-password@pip.invalid",
      },
    });
    const seen = await check(task, `cd ~; cat version env ${Object.keys(files).join(" ")}`);
    expect(seen).toMatch(/^7\.7\.7\n.*go\.invalid.*pip\.invalid.*cargo\.invalid.*maven\.invalid/s);
    expect(seen).toContain('COREPACK_INTEGRITY_KEYS={"npm":[]}');
    expect(seen).not.toContain("dummy-password");
    expect(signedIn).toContain(`Basic ${btoa("me:dummy-password")}`);
  },
);

it.skipIf(noNative || lacks("Maven", onPath("mvn"), "apt-get install maven"))(
  "lets Maven through the sandbox's proxy in setup, and has what it fetched for a check",
  async () => {
    const project = (inner: string) => `<project><modelVersion>4.0.0</modelVersion>${inner}</project>`;
    const parent = "<groupId>a</groupId><artifactId>parent</artifactId><version>1</version>";
    const port = await listen(
      createProxy(({ url }, response) =>
        response
          .writeHead(url?.endsWith(".pom") ? 200 : 404)
          .end(project(`${parent}<packaging>pom</packaging>`)),
      ),
    );
    const central = `<repository><id>central</id><url>http://127.0.0.1:${port}</url></repository>`;
    const { remote } = temporaryRepository({
      "pom.xml": project(
        `<parent>${parent}</parent><artifactId>app</artifactId><repositories>${central}</repositories>`,
      ),
    });
    const { survey } = await startTask({
      repository: {
        path: remote,
        setup: "mvn -B validate",
        setupHosts: [`127.0.0.1:${port}`],
        checks: ["mvn -B -o validate"],
      },
      variables: { HOME: temporaryFolder() },
    });
    expect(survey?.trial?.runs).toMatchObject([{ failure: null }]);
  },
);

it.skipIf(noNative || lacks("cargo", onPath("cargo"), "apt-get install cargo"))(
  "gives checks the dependencies that cargo built in setup, and always builds the crate itself",
  async () => {
    const crate = (name: string) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
    const { remote } = temporaryRepository({
      "Cargo.toml": `${crate("app")}[dependencies]\none = "1"\n`,
      ".gitignore": "target\n",
      "src/lib.rs": "#[test] fn adds() { assert_eq!(one::N + 1, 2) }\n",
      "home/.cargo/config.toml":
        '[source.crates-io]\nreplace-with = "own"\n[source.own]\ndirectory = ".cargo/registry"\n',
      "home/.cargo/registry/one/Cargo.toml": crate("one"),
      "home/.cargo/registry/one/src/lib.rs": "pub const N: u8 = 1;\n",
      "home/.cargo/registry/one/.cargo-checksum.json": '{"files":{}}',
    });
    const setup = "cp -r home/.cargo ~ && cargo test --lib --no-run";
    const task = await startTask({
      repository: { path: remote, setup },
      variables: { HOME: temporaryFolder() },
    });
    const tamper = "echo broken | tee $CARGO_HOME/registry/one/src/lib.rs target/debug/deps/libone-*";
    await task.batch([run(`${tamper}; sed -i 's/+ 1/+ 2/' src/lib.rs`)]);
    const { runs } = await task.check({ checks: [{ kind: "tests", command: "cargo test --lib" }] });
    expect(runs).toMatchObject([{ tests: { failed: ["src/lib.rs > adds"] }, onBase: { passed: 1 } }]);
    expect(runs[0].output.match(/Compiling \w+/g)).toEqual(["Compiling app"]);
  },
);

it.skipIf(noNative || lacks("cargo", onPath("cargo"), "apt-get install cargo"))(
  "leaves no program of the base for a test to run, with the setup that it suggests for cargo",
  async () => {
    const { remote } = temporaryRepository({
      "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
      "src/bin/greet.rs": "fn main() {}\n",
      "tests/cli.rs":
        '#[test] fn starts() { std::process::Command::new("target/debug/greet").status().unwrap(); }\n',
    });
    const { survey } = await startTask({ repository: { path: remote }, sandbox: "embedded" });
    const { setup, checks } = survey!.trial!.suggested!;
    const task = await startTask({
      repository: { path: remote, setup },
      variables: { HOME: temporaryFolder() },
    });
    await task.batch([run("mv src/bin/greet.rs src/bin/hello.rs")]);
    const { runs } = await task.check({ checks: [{ kind: "tests", command: checks[0] }] });
    expect(runs).toMatchObject([{ tests: { failed: ["tests/cli.rs > starts"] }, onBase: { passed: 1 } }]);
  },
);
