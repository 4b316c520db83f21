import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    setupFiles: ["test/support/environment.ts"],
    include: ["test/real-model/run.ts"],
    reporters: ["verbose"],
    testTimeout: 1_800_000,
    hookTimeout: 300_000,
  },
});
