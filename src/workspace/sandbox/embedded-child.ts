// just-bash and QuickJS both block the event loop, so they get a process of their own.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Bash, InMemoryFs, MountableFs, OverlayFs, ReadWriteFs } from "just-bash";
import { nodeCommand } from "./node/command.js";
import { contains } from "./node/files.js";
import { readRequest } from "./request.js";

const request = await readRequest();
const { home } = request;
const temporary = resolve("tmp");
mkdirSync(temporary);

const writable = [request.folder, home, temporary];
const readOnly = request.readOnly.filter((folder) => existsSync(folder) && !contains(request.folder, folder));
const maxFileReadSize = request.memoryMb * 1e6;
const fs = new MountableFs({
  base: new InMemoryFs(),
  mounts: [
    ...writable.map((root) => ({
      mountPoint: root,
      filesystem: new ReadWriteFs({ root, allowSymlinks: true, maxFileReadSize }),
    })),
    ...readOnly.map((root) => ({
      mountPoint: root,
      filesystem: new OverlayFs({ root, mountPoint: "/", readOnly: true, maxFileReadSize }),
    })),
  ],
});

const roots = { writable, readOnly: readOnly.map((folder) => realpathSync(folder)) };
const bash = new Bash({
  fs,
  cwd: request.folder,
  env: { HOME: home, TMPDIR: temporary, CI: "true", ...request.env },
  customCommands: [nodeCommand(roots, request.timeoutMs - Math.min(500, request.timeoutMs / 10))],
});

const result = await bash
  .exec(`exec 2>&1; ${request.command}`, { rawScript: true })
  .catch((error: unknown) => ({ stdout: "", stderr: `${String(error)}\n`, exitCode: 1 }));
process.stdout.write(result.stdout + result.stderr, () => process.exit(result.exitCode));
