# What a role is told about the sandbox that its commands run in.
native: >-
  Commands run in bash, in the workspace, with the listed toolchain. There is no network, so nothing can be
  installed, and git can only read: log, blame and diff work, in a repository. Only files in the workspace
  last: changes to installed dependencies, $HOME, $TMPDIR and background processes end with each command. Tests count under the usual command of `node --test`, vitest, Jest,
  mocha, pytest, unittest, `go test`, `cargo test`, Maven and Gradle. Any other runner must print TAP or write
  JUnit XML.
  Node runs TypeScript directly only from version 22.18.
embedded: >-
  Commands run in a simulated bash with the usual text tools (cat, grep, sed, awk, sort, jq, diff), and no npm,
  npx, tsc, git, Python, packages or network. `node file.ts`, `node -e CODE` and `node --test [files]` run
  JavaScript (ES2023) and TypeScript, whose types are not checked. `node --test` prints TAP and exits with 1 on a
  failure; without arguments it finds `*.test.*` and everything under `test/`. Import a file by its exact name,
  extension included (`./cache.ts`), use `import type` for types, and avoid enums and parameter properties, so that
  the code also runs on real Node. Available are node:test (test, describe, it, t.test, the four hooks, skip, todo
  and timeout, but no `mock`, so pass a clock in), node:assert and node:assert/strict, node:fs (the common Sync
  functions) and node:fs/promises, node:path, node:url, node:util, node:events, node:timers/promises, timers,
  Buffer, structuredClone and crypto.randomUUID. There is no Intl, fetch, AbortController, TextEncoder, stream or
  standard input: read data from files.
