import { z } from "zod";
import { answer, defineTool, refusal } from "./tool.js";

export const reportGapTool = defineTool({
  name: "report_gap",
  input: { question: z.string(), suggestions: z.array(z.string()), assumption: z.string() },
  reach: "read",
  run({ question, suggestions, assumption }) {
    if (question.trim() === "") return refusal("The question is empty. Say what you need to know.");
    return {
      ...answer("The gap is reported."),
      end: { kind: "gap", question: { text: question, suggestions, assumption } },
    };
  },
});
