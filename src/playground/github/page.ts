import type { IncomingMessage } from "node:http";
import { Liquid } from "liquidjs";
import MarkdownIt from "markdown-it";
import type { Reply } from "./api.js";
import type { Pull } from "./records.js";
import type { HostedRepository } from "./repository.js";

const liquid = new Liquid({ outputEscape: "escape", strictVariables: true, lenientIf: true });
const markdown = new MarkdownIt({ html: false });
// GitHub shows no HTML comment, and all other HTML stays text here.
liquid.registerFilter("markdown", (text: string) =>
  markdown.render(text.replace(/<!-- tiller:\S+ -->$/, "")),
);

const template = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{{ pull.title }} · #{{ pull.number }}</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui }
  body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
  article, details { border: 1px solid #8886; border-radius: 6px; padding: .5rem 1rem; margin: .5rem 0 }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px }
  .reply { margin-left: 2rem } .red { color: #d1242f } .green { color: #1a8f42 }
</style>
<p>The playground's stand-in for GitHub. The reviewer's comment is part of the example, and CI really runs.</p>
<h1>{{ pull.title }} #{{ pull.number }}</h1>
<p><b>{{ pull.state | capitalize }}</b> in {{ repository }}: <code>{{ pull.head }}</code> into <code>{{ pull.base }}</code></p>
{% if pull.state == "open" %}<form method="post"><button>Close pull request</button></form>{% endif %}
<h2>Commits and CI</h2>
{% for commit in commits %}<article><code>{{ commit.id | slice: 0, 12 }}</code> {{ commit.subject }}
{% for job in commit.jobs %}<details><summary class="{% if job.passed %}green{% else %}red{% endif %}">{{ job.name }}: {% if job.passed %}passed{% else %}failed{% endif %}</summary><pre>{{ job.log }}</pre></details>{% endfor %}
</article>{% endfor %}
<h2>Conversation</h2>
<details><summary>Description, by {{ pull.author }}</summary>{{ pull.body | markdown | raw }}</details>
{% for said in conversation %}<article{% if said.on.replyTo %} class="reply"{% endif %}><b>{{ said.author }}</b>{% if said.on %} on <code>{{ said.on.path }}:{{ said.on.line }}</code>{% endif %}{{ said.body | markdown | raw }}</article>{% endfor %}
<h2>Files changed</h2>
<pre>{% for line in diff %}{% assign sign = line | slice: 0 %}<span class="{% if sign == "+" %}green{% elsif sign == "-" %}red{% endif %}">{{ line }}</span>
{% endfor %}</pre>
</html>`;

function render(repository: HostedRepository, pull: Pull): string {
  const { runs, reviews, comments } = repository.records;
  const log = repository.git(
    "log",
    "--reverse",
    "--format=%H %s",
    `refs/heads/${pull.base}..${repository.headOf(pull)}`,
  );
  const commits = (log ?? "").split("\n").map((line) => {
    const id = line.slice(0, 40);
    return { id, subject: line.slice(41), jobs: runs.findLast(({ commit }) => commit === id)?.jobs ?? [] };
  });
  const conversation = [...reviews, ...comments]
    .filter((said) => said.pull === pull.number && said.body !== "")
    .sort((a, b) => a.id - b.id);
  const diff = repository.diffOf(pull).split("\n");
  return liquid.parseAndRenderSync(template, {
    repository: repository.name,
    pull,
    commits,
    conversation,
    diff,
  });
}

/** Shows a pull request at its address, and closes it when the page's own form is sent. */
export function pullRequestPage(
  repositories: HostedRepository[],
  { method, headers }: IncomingMessage,
  url: URL,
): Reply {
  const [, name, number] = /^\/(.+)\/pull\/(\d+)$/.exec(url.pathname) ?? [];
  const repository = repositories.find((one) => one.name === name);
  const pull = repository?.records.pulls[Number(number) - 1];
  if (!repository || !pull || headers.host !== url.host)
    return { status: 404, headers: {}, body: "Not found" };
  if (method === "POST") {
    if (headers.origin !== url.origin)
      return { status: 403, headers: {}, body: "Use the page's own button." };
    repository.close(pull.number);
    return { status: 303, headers: { location: url.pathname }, body: "" };
  }
  const policy = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
  return {
    status: 200,
    headers: { "content-type": "text/html; charset=utf-8", "content-security-policy": policy },
    body: render(repository, pull),
  };
}
