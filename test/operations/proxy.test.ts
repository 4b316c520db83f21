import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { loadExamples, startPlayback } from "../../src/playground/playback.js";
import { startLocalSlack } from "../../src/playground/slack/server.js";
import { refusal, run } from "../support/commands.js";
import { temporaryFolder } from "../support/store.js";
import { example, nodeAndGitOnly, projectRoot, startTiller, unpaced, until } from "../support/tiller.js";

/** The stand-ins listen on 127.0.0.1 alone, so under this address only the proxy can reach them. */
const behindProxy = "127.0.0.2";

/** Tunnels to this machine, and keeps all that clients sent. Git's plain requests are noted and refused. */
async function startProxy() {
  const seen = { text: "" };
  const server = createServer((request, response) => {
    seen.text += `${request.method} ${request.url}\n`;
    response.writeHead(404).end();
  });
  server.on("connect", (request, client) => {
    const onward = connect(Number(request.url!.split(":").at(-1)), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.on("data", (chunk) => (seen.text += chunk)).on("error", () => onward.destroy());
    client.pipe(onward.on("error", () => client.destroy())).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { seen, port: (server.address() as AddressInfo).port };
}

test("Slack's API, its socket, its files and the model are all reached through the proxy", async () => {
  const proxy = await startProxy();
  const playback = await startPlayback({ examples: loadExamples(join(projectRoot, "examples")) });
  onTestFinished(() => playback.close());
  const { slack } = await startTiller({
    vendor: playback.url.replace("127.0.0.1", behindProxy),
    slack: { advertisedHost: behindProxy },
    env: { ...unpaced, PATH: nodeAndGitOnly(), HTTP_PROXY: `127.0.0.1:${proxy.port}` },
  });
  const files = [{ name: "notes.txt", content: "Notes" }];
  slack.say({ text: `@Tiller ${example("leave-policy").request}`, files });
  await slack.command({ text: "help" });

  for (const request of ["POST /api/chat.postMessage", "GET /link/", "GET /files-pri/", "POST /v1/messages"])
    await until(() => expect(proxy.seen.text).toContain(request));
  await until(() => expect(slack.ephemerals()).toHaveLength(1));
});

test("a proxy in .env reaches git and GitHub", async () => {
  const [proxy, folder] = [await startProxy(), temporaryFolder()];
  const origin = `http://${behindProxy}:${proxy.port}`;
  const app = { url: `${origin}/acme/app.git`, github: "acme/app", channels: ["*"] };
  writeFileSync(join(folder, "tiller.yml"), stringify({ repositories: { app } }));
  writeFileSync(join(folder, ".env"), `HTTP_PROXY=http://127.0.0.1:${proxy.port}`);
  await run(["doctor"], { PATH: nodeAndGitOnly(), GITHUB_API_URL: origin, GITHUB_TOKEN: "dummy" }, folder);

  expect(proxy.seen.text).toContain(`GET ${origin}/acme/app.git/info/refs`);
  expect(proxy.seen.text).toContain("GET /repos/acme/app");
});

test.for([
  ["a host in NO_PROXY", behindProxy],
  ["this machine", "127.0.0.1"],
])("%s is not asked for through the proxy", async ([, advertisedHost]) => {
  const [proxy, slack] = [await startProxy(), await startLocalSlack({ advertisedHost })];
  onTestFinished(() => slack.close());
  const env = {
    ...slack.env,
    PATH: nodeAndGitOnly(),
    HTTP_PROXY: `127.0.0.1:${proxy.port}`,
    NO_PROXY: behindProxy,
  };
  const { stdout } = await run(["doctor"], env, temporaryFolder());

  expect(proxy.seen.text).toBe("");
  expect(stdout).toMatch(advertisedHost === behindProxy ? /^FAIL +Slack/m : /^ok +Slack .*Socket Mode/m);
});

test("a proxy that cannot be used stops start-up, without its password", async () => {
  const started = await run(["start"], { HTTPS_PROXY: "ftp://me:hunter2@127.0.0.1" }, temporaryFolder());
  expect(started).toEqual(refusal(/^HTTPS_PROXY must be an http/));
  expect(started.stderr).not.toContain("hunter2");
});
