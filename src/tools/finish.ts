import { z } from "zod";
import { answer, defineTool } from "./tool.js";

export const finishTool = defineTool({
  name: "finish",
  input: { summary: z.string() },
  reach: "read",
  run(handedIn) {
    return { ...answer("Finished."), end: { kind: "finished", ...handedIn } };
  },
});
