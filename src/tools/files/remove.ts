import { permission } from "../../workspace/permission.js";
import { answer, defineTool, refusal, workspacePath } from "../tool.js";
import { missing } from "./access.js";

export const removeTool = defineTool({
  name: "remove",
  input: { path: workspacePath },
  reach: "workspace",
  run({ path }, { files, writes }) {
    const permitted = permission(files, path, writes);
    if ("problem" in permitted) return refusal(permitted.problem);
    if (!files.version(path)) return missing(files, path);
    files.remove(path, permitted.kind);
    return answer(`Removed ${path}.`);
  },
});
