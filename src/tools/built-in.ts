import { channelTool } from "./channel.js";
import { diffTool } from "./files/diff.js";
import { editTool } from "./files/edit.js";
import { listTool } from "./files/list.js";
import { readTool } from "./files/read.js";
import { removeTool } from "./files/remove.js";
import { searchTool } from "./files/search.js";
import { writeTool } from "./files/write.js";
import { finishTool } from "./finish.js";
import { historyTool } from "./history.js";
import { reportGapTool } from "./report-gap.js";
import { runTool } from "./run.js";
import { searchLessonsTool } from "./search-lessons.js";
import type { Tool } from "./tool.js";

/** The tools that a role's front matter can name. */
export const builtInTools: Tool[] = [
  listTool,
  searchTool,
  readTool,
  writeTool,
  editTool,
  removeTool,
  diffTool,
  historyTool,
  channelTool,
  runTool,
  reportGapTool,
  finishTool,
  searchLessonsTool,
];
