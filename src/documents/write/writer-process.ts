// The process that renders one file. Each renderer's libraries load only for its own kind.
import { sentence } from "../../text/sentence.js";
import { serve } from "../own-process.js";
import type { Rendered, Rendering } from "./render.js";
import { Unrenderable } from "./unrenderable.js";

async function bytesOf(job: Rendering): Promise<Uint8Array> {
  switch (job.to) {
    case "docx":
      return (await import("./word.js")).renderWord(job.markdown, job.embedded);
    case "xlsx":
      return (await import("./workbook.js")).renderWorkbook(job.sheets);
    case "png":
      return (await import("./chart.js")).renderChart(job.spec, job.tables);
  }
}

await serve(import.meta.url, async (job: Rendering): Promise<Rendered> => {
  try {
    return { bytes: await bytesOf(job) };
  } catch (error) {
    if (error instanceof Unrenderable) return { problem: error.reason };
    return { problem: sentence("rendering.failed", { said: String(error).slice(0, 300) }) };
  }
});
