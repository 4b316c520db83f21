import { z } from "zod";
import { answer, defineTool } from "./tool.js";

export const searchLessonsTool = defineTool({
  name: "search_lessons",
  input: { query: z.string() },
  reach: "read",
  async run({ query }, context) {
    return answer(await context.searchLessons(query));
  },
});
