import { onTestFinished } from "vitest";
import type { Brief } from "../../src/core/intake/brief.js";
import type { Limits } from "../../src/core/policy.js";
import type { LocalGitHubOptions } from "../../src/playground/github/server.js";
import type { VendorAnswer } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { startGitHub } from "../support/github.js";
import { type Files, git, temporaryRepository } from "../support/repository.js";
import { nodeAndGitOnly, startTiller, unpaced } from "../support/tiller.js";
import { coding, finish, kept, tap, write } from "./code-script.js";
import { brief, type Call, faultless, json, plan, reading, review } from "./scripted-model.js";

export const testOf = (name: string, assertion: string) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport * as sums from "./sums.mjs";\ntest("${name}", () => assert(${assertion}));\n`;

export const sums = "export const double = (n) => n * 2;\n";

/**
 * The built program, one repository on a local GitHub, and models that pass whatever reaches them.
 * A test sets `model` to what intake, the coder and any other role are to say next.
 */
export async function onGitHub(
  options: Partial<LocalGitHubOptions> = {},
  env: Record<string, string> = {},
  limits: Partial<Limits> = {},
) {
  const repository = temporaryRepository({
    "AGENTS.md": "Keep functions small.\n",
    "sums.mjs": sums,
    "double.test.mjs": testOf("doubles", "sums.double(2) === 4"),
  });
  const github = await startGitHub(repository, options);
  const model = {
    brief: {} as Partial<Brief>,
    isSmall: false,
    writes: {} as Record<string, string>,
    others: {} as Record<string, (call: Call) => VendorAnswer>,
  };
  const calls: Call[] = [];

  function answer(call: Call): VendorAnswer {
    const other = model.others[call.role];
    if (other) return other(call);
    switch (call.role) {
      case "navigator-intake": {
        const { decision } = JSON.parse(
          brief(["build"], { title: "Change the sums", result: "code", ...model.brief }).text,
        );
        return json({ decision: { ...decision, step: model.isSmall ? coding("task") : null } });
      }
      case "navigator-mention":
        return reading("change", { constraint: "Change some more.", alters: "brief" });
      case "navigator-plan":
        return plan([coding(`change-${call.nth}`)]);
      case "coder":
        return {
          toolCalls: [...Object.entries(model.writes).map(([path, content]) => write(path, content)), finish],
        };
      case "code-reviewer":
        return review(call);
      case "acceptor": {
        const count = call.prompt.match(/^\d+\. Feedback \d+/gm)?.length ?? 1;
        const row = (_: unknown, i: number) => ({
          number: i + 1,
          evidence: `Evidence ${i + 1}.`,
          quote: "",
          status: "met",
        });
        return json({ criteria: Array.from({ length: count }, row), summary: "Done." });
      }
      default:
        return faultless(call);
    }
  }

  const vendor = await startVendorServer({
    record: false,
    answer(sent) {
      const call = {
        ...sent,
        ...sent.label!,
        nth: calls.filter(({ role }) => role === sent.label!.role).length + 1,
      };
      calls.push(call);
      return answer(call);
    },
  });
  onTestFinished(() => vendor.close());
  const app = {
    url: github.cloneUrl,
    github: github.repository,
    checks: [tap],
    sandbox: "embedded",
    channels: ["*"],
  };
  const tiller = await startTiller({
    vendor: vendor.url,
    env: {
      ...unpaced,
      PATH: nodeAndGitOnly(),
      GITHUB_TOKEN: github.token,
      GITHUB_API_URL: github.apiUrl,
      ...env,
    },
    config: { repositories: { app }, limits: { pollSeconds: 0.5, ...limits } },
  });
  const { clone, remote } = repository;

  return {
    tiller,
    github,
    hosted: github.hosted,
    model,
    prompts: (role: string) => calls.filter((call) => call.role === role).map(({ prompt }) => prompt),
    ask: async (request: string) => kept(await tiller.command(request)),
    onRemote: (...args: string[]) => git(remote, args),
    /** On the branch as GitHub has it, or on a new one from main. */
    teammatePushes: (branch: string, files: Files) => {
      git(clone, ["fetch"]);
      git(clone, [
        "switch",
        "--force-create",
        branch,
        `origin/${github.hosted.branchHead(branch) ? branch : "main"}`,
      ]);
      return repository.commit(files);
    },
  };
}
