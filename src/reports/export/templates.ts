const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{{ policy }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ task.title }} · Tiller</title>
<style>{{ style | raw }}</style>
</head>
<body>
<p class="soft">Tiller task {{ task.id }} · #{{ task.channel.name }} · {{ task.createdAtMs | utc }} UTC</p>
<h1 dir="auto">{{ task.title }}</h1>
<dl>
<div><dt>State</dt><dd>{{ state }}</dd></div>
<div><dt>Cost</dt><dd>{{ cost }}</dd></div>
<div><dt>Working</dt><dd>{{ working }}</dd></div>
<div><dt>Elapsed</dt><dd>{{ elapsed }}</dd></div>
<div><dt>Model calls</dt><dd>{{ calls.size }}</dd></div>
</dl>
<nav><a href="#request">Request</a><a href="#decisions">Decisions</a>
{%- if briefs.size %}<a href="#plans">Brief and plans</a>{% endif %}
{%- if steps.size %}<a href="#steps">Steps</a>{% endif %}
{%- if gates.size %}<a href="#gates">Gates</a>{% endif -%}
<a href="#timeline">Timeline</a>{% if calls.size %}<a href="#calls">Calls</a>{% endif %}</nav>

<h2 id="request">Request</h2>
{% for request in requests %}<div class="card words" dir="auto">{{ request }}</div>{% endfor %}
{% for answer in quickAnswers %}
<div class="card"><h3>Quick answer <span class="tag">unreviewed</span></h3><p class="words" dir="auto">{{ answer }}</p></div>
{% endfor %}

<h2 id="decisions">Who decided what</h2>
{% render "moments", moments: decisions %}

{% if briefs.size %}<h2 id="plans">Brief and plans</h2>{% endif %}
{% for brief in briefs %}{% render "brief", brief: brief %}{% endfor %}
{% for plan in plans %}{% render "plan", plan: plan %}{% endfor %}

{% if steps.size %}<h2 id="steps">Steps, artifacts and reviews</h2>{% endif %}
{% for step in steps %}{% render "step", step: step %}{% endfor %}

{% if gates.size %}<h2 id="gates">Gates and acceptance</h2>{% endif %}
{% for gate in gates %}{% render "gate", gate: gate %}{% endfor %}
{% for assessment in assessments %}{% render "assessment", assessment: assessment %}{% endfor %}

<h2 id="timeline">Timeline</h2>
{% render "moments", moments: moments %}

{% if calls.size %}<h2 id="calls">Model calls</h2>
<div class="card">{% for call in calls %}{% render "call", call: call %}{% endfor %}</div>{% endif %}
</body>
</html>
`;

const moments = `<div class="card"><table><tr><th>Time (UTC)</th><th>Who</th><th>What</th></tr>
{% for moment in moments -%}
<tr><td><time>{{ moment.atMs | utc }}</time></td><td>{{ moment.by }}</td>
<td>{{ moment.what }} <bdi class="soft words">{{ moment.detail }}</bdi></td></tr>
{% endfor %}</table></div>`;

const list = `{% if items.size %}<h4>{{ heading }}</h4>
<ol>{% for item in items %}<li dir="auto">{{ item }}</li>{% endfor %}</ol>{% endif %}`;

const brief = `<div class="card"><h3>Brief: {{ brief.title }}</h3><p dir="auto">{{ brief.goal }}</p>
<p class="soft">Route: {{ brief.route | map: "stage" | join: " → " }}</p>
{% render "list", heading: "Acceptance criteria", items: brief.criteria %}
{% render "list", heading: "Constraints", items: brief.constraints %}
{% render "list", heading: "Assumptions", items: brief.assumptions %}
{% render "list", heading: "Out of reach", items: brief.outOfReach %}</div>`;

const plan = `<div class="card"><h3>Plan {{ plan.version }} for {{ plan.stage }}</h3><p dir="auto">{{ plan.summary }}</p>
{% for step in plan.steps %}<details><summary>{{ step.title }}
<span class="soft">{{ step.role }}{% if step.needs.size %} · after {{ step.needs | join: ", " }}{% endif %}</span></summary>
<p class="words" dir="auto">{{ step.action }}</p>
{% render "list", heading: "Criteria", items: step.criteria %}
{% render "list", heading: "Outputs", items: step.outputs %}
{% if step.checks.size %}<h4>Checks</h4><pre>{% for check in step.checks %}{{ check | json }}
{% endfor %}</pre>{% endif %}</details>{% endfor %}
{% render "list", heading: "Risks", items: plan.risks %}
{% render "list", heading: "Lessons given", items: plan.lessons %}</div>`;

const step = `<div class="card"><h3>{{ step.title }}
<span class="tag {% if step.passed %}good{% else %}bad{% endif %}">{{ step.outcome }}</span></h3>
<p class="soft">{{ step.place }}</p>
{% if step.diagnosis %}<p class="bad">{{ step.diagnosis }}</p>{% endif %}
{% for version in step.versions %}<details><summary>{{ version.heading }}
<span class="tag {% if version.passed %}good{% else %}bad{% endif %}">{{ version.verdict }}</span></summary>
{% render "findings", heading: "Issues raised", findings: version.issues %}
{% for review in version.reviews %}<h4>Review · score {{ review.score }}</h4>
<ul>{% for row in review.criteria %}<li>
{%- if row.met %}<span class="tag good">#{{ row.number }} met</span>{% else %}<span class="tag bad">#{{ row.number }} not met</span>{% endif %}
{{ row.evidence }}{% if row.quote %}<q>{{ row.quote }}</q>{% endif %}</li>{% endfor %}
{% for mark in review.earlierIssues %}<li>Issue {{ mark.id }}: {{ mark.status }}</li>{% endfor %}</ul>
<p class="soft">Could be better: {{ review.improvement }}</p>{% endfor %}
{% render "report", report: version.report %}
{% if version.files.size %}<h4>Artifact</h4>{% endif %}
{% for file in version.files %}<p><code>{{ file.path }}</code>
{% if file.text != nil %}</p><pre id="file-{{ file.blob }}" dir="auto">
{{ file.text }}</pre>
{% elsif file.blob %}<a href="#file-{{ file.blob }}">as shown above</a></p>
{% else %}<span class="tag">removed</span></p>{% endif %}{% endfor %}
</details>{% endfor %}</div>`;

const findings = `{% if findings.size %}<h4>{{ heading }}</h4><ul>{% for finding in findings %}
<li><span class="tag {{ finding.severity }}">{{ finding.severity }}</span> <b>{{ finding.location }}</b>
{{ finding.problem }} <span class="soft">{{ finding.suggestion }}</span></li>{% endfor %}</ul>{% endif %}`;

const report = `{% if report %}{% if report.files.size or report.runs.size %}<h4>Checks</h4>{% endif %}
{% for file in report.files %}<p><code>{{ file.path }}</code> {{ file.check }}:
{% if file.problem %}<span class="bad">{{ file.problem }}</span>{% else %}<span class="good">passed</span>{% endif %}</p>{% endfor %}
{% for run in report.runs %}<details><summary><code>{{ run.command }}</code> <span class="soft">
{%- if run.tests %}{{ run.tests.passed }} passed, {{ run.tests.failed.size }} failed · {% endif %}
{%- if run.exitCode == nil %}stopped at a limit{% else %}exit {{ run.exitCode }}{% endif %}</span></summary>
<pre>{{ run.output }}</pre></details>{% endfor %}{% endif %}`;

const gate = `<div class="card"><h3>The {{ gate.name }} gate
{% if gate.failures.size %}<span class="tag bad">red</span>{% else %}<span class="tag good">green</span>{% endif %}
<span class="soft">{{ gate.cost }}</span></h3>
{% render "list", heading: "Failures", items: gate.failures %}
{% render "findings", heading: "Risks", findings: gate.risks %}
{% render "report", report: gate.report %}</div>`;

const assessment = `<div class="card"><h3>Acceptance</h3><p dir="auto">{{ assessment.summary }}</p>
<ul>{% for row in assessment.criteria %}<li><span class="tag {{ row.status }}">#{{ row.number }} {{ row.status }}</span>
{{ row.evidence }}{% if row.quote %}<q>{{ row.quote }}</q>{% endif %}</li>{% endfor %}</ul></div>`;

const call = `<details id="call-{{ call.number }}"><summary>{{ call.number }}. <b>{{ call.role }}</b>
<span class="soft">{{ call.place }}</span> {% if call.fault %}<span class="tag bad">fault</span>{% endif %}
<span class="soft">{{ call.duration }} · {{ call.cost }}</span></summary>
<p class="soft">{{ call.model }} · {{ call.atMs | utc }} UTC · {{ call.tokens }}</p>
{% if call.continues %}<p class="soft">The prompt begins as in <a href="#call-{{ call.continues }}">call {{ call.continues }}</a>.</p>{% endif %}
{% assign passages = call.prompt | concat: call.answer %}
{%- for passage in passages %}<h4>{{ passage.label }}</h4><pre dir="auto">{{ passage.text }}</pre>{% endfor %}
{% if call.fault %}<p class="bad">{{ call.fault }}</p>{% endif %}</details>`;

/** Liquid, by name. Every value is escaped as it is written out. */
export const templates = { page, moments, list, brief, plan, step, findings, report, gate, assessment, call };
