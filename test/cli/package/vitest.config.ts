import { defineConfig } from "vitest/config";
import usual from "../../../vitest.config.js";

// Apart from `npm test`, since installing needs the npm registry.
export default defineConfig({
  test: { ...usual.test, include: ["test/cli/package/install.ts"], testTimeout: 900_000 },
});
