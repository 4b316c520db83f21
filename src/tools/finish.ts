import { z } from "zod";
import { TestReason } from "../core/evidence/expectations.js";
import { answer, defineTool } from "./tool.js";

export const finishTool = defineTool({
  name: "finish",
  input: {
    summary: z.string(),
    tests: z.array(TestReason.strict()).default([]).meta({ default: undefined }),
  },
  reach: "read",
  run({ summary, tests }) {
    return { ...answer("Finished."), end: { kind: "finished", summary, ...(tests.length > 0 && { tests }) } };
  },
});
