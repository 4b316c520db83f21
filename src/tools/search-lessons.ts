import { z } from "zod";
import { answer, defineTool } from "./tool.js";

export const LessonQuery = z.object({ query: z.string() });

export const searchLessonsTool = defineTool({
  name: "search_lessons",
  input: LessonQuery.shape,
  reach: "read",
  async run({ query }, context) {
    return answer(await context.searchLessons(query));
  },
});
