import { readableDiff } from "../../workspace/git/patch.js";
import { isWithin } from "../../workspace/paths.js";
import { answer, defineTool, workspacePath } from "../tool.js";

export const diffTool = defineTool({
  name: "diff",
  input: { path: workspacePath },
  reach: "read",
  async run(input, { files: to, since, scratchFolder }) {
    const from = await to.at(since);
    const paths = to
      .changesSince(from)
      .map((change) => change.path)
      .filter((path) => isWithin(path, input.path));
    return answer((await readableDiff(scratchFolder, { from, to, paths })) || "Nothing has changed.");
  },
});
