// The process that reads one file.
import { serve } from "../own-process.js";
import type { Format } from "./formats.js";

await serve(import.meta.url, async ({ format, bytes }: { format: Format; bytes: Buffer }) =>
  (await import("./parse.js")).parse(format, bytes),
);
