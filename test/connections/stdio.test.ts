import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Connections } from "../../src/tools/connections/settings.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";
import { connected } from "./connected.js";

const published = (name: string) =>
  join(projectRoot, "node_modules/@modelcontextprotocol", name, "dist/index.js");

test("server-filesystem is read at once, and written only by an approved call", async () => {
  const folder = realpathSync(temporaryFolder());
  const [notes, added] = [join(folder, "notes.md"), join(folder, "added.md")];
  writeFileSync(notes, "Desks are shared.");
  const { connection, find, read, ask } = connected(
    {
      command: "node",
      args: [published("server-filesystem"), "${NOTES}"],
      readOnly: ["read_text_file", "search_files"],
    },
    { NOTES: folder },
  );
  expect((await find("write_file")).output).toMatch(/^## write_file \(call it with connection_change\)/);
  expect(await read("read_text_file", { path: notes })).toMatchObject({ output: "Desks are shared." });
  expect((await read("search_files", { path: folder, pattern: "*.md" })).output).toBe(notes);
  expect((await read("read_text_file", { file: notes })).output).toMatch(/do not fit.*'path'/);
  // The server calls this one read-only, and the operator has not.
  expect((await read("list_directory", { path: folder })).output).toContain("needs a person's approval");

  const { asks } = await ask("write_file", { path: added, content: "新的\n" });
  expect(existsSync(added)).toBe(false);
  expect(await connection.change(asks!.tool, JSON.parse(asks!.json))).toMatchObject({ outcome: "succeeded" });
  expect(readFileSync(added, "utf8")).toBe("新的\n");
  const beyond = { path: join(temporaryFolder(), "other.md"), content: "" };
  expect(await connection.change("write_file", beyond)).toMatchObject({ outcome: "failed" });
});

test("server-memory gets its setting, and keeps what an approved call adds", async () => {
  const file = join(temporaryFolder(), "memory.jsonl");
  const { connection, read, ask } = connected({
    command: "node",
    args: [published("server-memory")],
    env: { MEMORY_FILE_PATH: file },
    readOnly: ["search_nodes"],
  });
  const entities = [{ name: "Desk 4", entityType: "desk", observations: ["The lamp flickers"] }];
  const { asks } = await ask("create_entities", { entities });
  expect((await read("search_nodes", { query: "lamp" })).output).not.toContain("Desk 4");
  await connection.change("create_entities", JSON.parse(asks!.json));
  expect((await read("search_nodes", { query: "lamp" })).output).toContain("Desk 4");
  expect(readFileSync(file, "utf8")).toContain("Desk 4");
});

test("a command that does not exist is named", async () => {
  const { find } = connected({ command: "no-such-server" });
  expect(await find("")).toMatchObject({
    failed: true,
    output: expect.stringMatching(/no-such-server ENOENT/),
  });
});

describe("a server that behaves badly", () => {
  const odd = {
    command: "node",
    args: [join(import.meta.dirname, "odd-server.mjs")],
    readOnly: ["about", "no_type", "no_schema", "dangling", "slow_pattern", "huge"],
  };
  /** A process that has ended stays listed until something collects it. */
  const running = (pids: number[]) =>
    execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => pids.includes(Number.parseInt(line)) && !line.includes("Z"));

  test("harms only the tool that is odd, huge or fatal", async () => {
    const { connection, read } = connected(odd);
    for (const tool of ["no_type", "no_schema", "dangling", "slow_pattern"])
      expect(await read(tool, { a: `${"a".repeat(60)}!` }), tool).toMatchObject({ failed: false });
    expect(await read("huge")).toMatchObject({ failed: true, output: expect.stringMatching(/10485760/) });
    expect(await connection.change("exit", {})).toMatchObject({ outcome: "unknown" });
    expect(await read("about")).toMatchObject({ failed: false });
  });

  test.each(["first", "last"])(
    "outlives a huge result whose id comes %s, as do its other calls",
    async (id) => {
      const { connection, read } = connected(odd);
      const { pids } = JSON.parse((await read("about")).output);
      const [other, huge] = await Promise.all([read("about", { afterHuge: true }), read("huge", { id })]);
      expect(huge).toMatchObject({ failed: true, output: expect.stringMatching(/10485760/) });
      expect([other.failed, JSON.parse(other.output).pids]).toEqual([false, pids]);
      expect(await connection.change("huge", { id })).toMatchObject({ outcome: "unknown" });
      expect(JSON.parse((await read("about")).output).pids).toEqual(pids);
    },
  );

  test("gets only its own secret, which it cannot echo, and runs away from Tiller's .env", async () => {
    vi.stubEnv("SLACK_BOT_TOKEN", "xoxb-dummy");
    onTestFinished(() => void vi.unstubAllEnvs());
    const variables = { DESK: "dummy-desk-key", SLACK_BOT_TOKEN: "xoxb-dummy" };
    const { read } = connected({ ...odd, env: { KEY: "${DESK}" } }, variables);
    const { env, cwd } = JSON.parse((await read("about")).output);
    const { HOME: _, LOGNAME: _l, PATH: _p, SHELL: _s, TERM: _t, USER: _u, ...rest } = env;
    expect([rest, cwd]).toEqual([{ KEY: "[hidden]" }, "/"]);
  });

  test("ends, with its own child, when Tiller is killed", async () => {
    const script = `
      import { Connection } from "./dist/tools/connections/connection.js";
      const connection = new Connection("odd", ${JSON.stringify(Connections.parse({ odd }).odd)}, {});
      console.log((await connection.change("about", {})).text);`;
    const tiller = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: projectRoot });
    onTestFinished(() => void tiller.kill("SIGKILL"));
    const { pids } = JSON.parse(String(await once(tiller.stdout, "data")));
    expect(running(pids)).toHaveLength(2);
    tiller.kill("SIGKILL");
    await expect.poll(() => running(pids), { interval: 200 }).toEqual([]);
  });
});
