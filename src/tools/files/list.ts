import { layout } from "../../workspace/layout.js";
import { answer, defineTool, workspacePath } from "../tool.js";
import { missing } from "./access.js";

const maxListedLines = 300;

export const listTool = defineTool({
  name: "list",
  input: { path: workspacePath },
  reach: "read",
  run({ path }, { files }) {
    const paths = files.paths(path);
    if (paths.length > 0) return answer(layout(paths, path, maxListedLines));
    return path === "" ? answer("The workspace is empty.") : missing(files, path);
  },
});
