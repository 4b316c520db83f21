import type { GitHubClient } from "../../../github/client.js";
import { readPermissions } from "../../../github/permissions.js";
import { say, sentence } from "../../../text/sentence.js";
import { type Finding, fail, note, ok } from "./finding.js";

/** Names each permission that the token or the App lacks. It changes nothing on GitHub. */
export async function checkGitHub(github: GitHubClient): Promise<Finding[]> {
  if (!github.signsIn) return [fail(say(sentence("github.notSignedIn")))];
  const who = github.settings.app ? "The GitHub App" : "GITHUB_TOKEN";
  const permissions = await readPermissions(github);
  const granted = permissions.filter((one) => one.granted).map(({ label }) => label);
  const lacking = permissions.flatMap(({ label, level, use, granted: has }) => {
    const needed = `the permission ${label} (${level}), which Tiller needs to ${use}`;
    if (has === null) return [note(`GitHub does not say whether ${who} has ${needed}.`)];
    // Work goes on without these, in all but the tasks that need them.
    const report = label === "Contents" || label === "Pull requests" ? fail : note;
    const remedy =
      label === "Checks" && !github.settings.app
        ? "A fine-grained token cannot have it. If your CI needs it, use a GitHub App or a classic token."
        : `Grant it for ${github.repository} on GitHub.`;
    return has ? [] : [report(`${who} lacks ${needed}. ${remedy}`)];
  });
  return [
    ok(`${who} reaches ${github.repository}, with: ${granted.join(", ") || "nothing else"}.`),
    ...lacking,
  ];
}
