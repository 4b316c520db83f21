import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { messageText } from "../../../src/slack/reading/message-text.js";
import { mrkdwnText } from "../../../src/slack/reading/mrkdwn.js";

const names = new Map([
  ["U1", "Teammate"],
  ["C1", "ops"],
]);
const text = (value: string, style?: object) => ({ type: "text", text: value, style });
const section = (...elements: object[]) => ({ type: "rich_text_section", elements });
const rich = (...elements: object[]) => ({ type: "rich_text", elements });
const shown = (message: unknown) => messageText(message, names);

test.for([
  ["<@U1> <@U2> <#C1> <#C2|fun> <!here> <!subteam^S1|@leads>", "@Teammate @U2 #ops #fun @here @leads"],
  ["a &lt;b&gt; &amp;&amp; &amp;lt; &lt;@U1&gt;", "a <b> && &lt; <@U1>"],
  ["<https://a.example/?x=1&amp;y=2|the log>", "[the log](https://a.example/?x=1&y=2)"],
  ["<http://notes.md|notes.md> <mailto:a@b.example|a@b.example>", "notes.md a@b.example"],
  ["List<String> of *.ts and *.js", "List<String> of *.ts and *.js"],
  [
    "run ```curl <https://a.example> &gt; out``` twice",
    "run \n```\ncurl https://a.example > out\n```\n twice",
  ],
  ["<!date^0^{date}>", "1970-01-01 00:00 UTC"],
] as const)("decodes %s", ([sent, expected]) => {
  expect(mrkdwnText(sent, names)).toBe(expected);
});

test("rich text keeps its emphasis, mentions and nested lists", () => {
  const blocks = [
    rich(
      section(
        text("注意 ", { bold: true }),
        { type: "user", user_id: "U1" },
        text(" "),
        text("a`b", { code: true }),
      ),
      { type: "rich_text_list", style: "ordered", offset: 2, elements: [section(text("third"))] },
      { type: "rich_text_list", style: "bullet", indent: 1, elements: [section(text("inner"))] },
    ),
  ];
  expect(shown({ text: "fallback", blocks })).toBe("**注意** @Teammate `` a`b ``\n\n3. third\n    - inner");
});

test("code comes back from a Markdown parser exactly as it was typed", () => {
  const piece = fc.constantFrom("`", "```", "\n", "&amp;", "<@U1>", "*", " ", "é", "\\");
  fc.assert(
    fc.property(fc.string({ unit: piece }), (typed) => {
      const code = `x${typed}x`;
      const blocks = [rich({ type: "rich_text_preformatted", elements: [text(code)] })];
      expect(Array.from(marked.lexer(shown({ blocks })))).toMatchObject([{ type: "code", text: code }]);
    }),
    { seed: 1 },
  );
});

test("a pasted table keeps its cells apart", () => {
  const rows = [
    [rich(section(text("Item"))), { type: "raw_text", text: "Count" }],
    [
      { type: "raw_text", text: "a|b\nc" },
      { type: "raw_number", value: 0 },
    ],
  ];
  expect(shown({ attachments: [{ fallback: "[no preview]", blocks: [{ type: "table", rows }] }] })).toBe(
    "> | Item | Count |\n> | --- | --- |\n> | a\\|b<br>c | 0 |",
  );
});

test("an app's alert is read from its blocks and its attachments", () => {
  const button = { type: "button", text: { type: "plain_text", text: "Logs" }, url: "https://ci.example/1" };
  const blocks = [{ type: "section", fields: [{ type: "mrkdwn", text: "p99 &gt; 2s" }], accessory: button }];
  const attachments = [{ pretext: "Firing", title: "Disk", fields: [{ title: "Free", value: 3 }] }];
  expect(shown({ blocks, attachments })).toBe(
    "p99 > 2s\n[Logs](https://ci.example/1)\n\nFiring\n> Disk\n> Free: 3",
  );
});

test("a forward is read, and a pasted permalink's preview is not", () => {
  const preview = {
    is_msg_unfurl: true,
    author_name: "Teammate",
    text: "elsewhere",
    files: [{ name: "a.txt" }],
  };
  expect(shown({ text: "see", attachments: [preview] })).toBe("see");
  expect(shown({ attachments: [{ ...preview, is_share: true }] })).toBe(
    "Forwarded message (Teammate):\n> elsewhere\n> [File: a.txt]",
  );
});

test("emails and snippets are shown in place", () => {
  const email = {
    mode: "email",
    name: "Hi",
    subject: "Hi",
    from: [{ address: "a@b.example" }],
    plain_text: "Body",
  };
  const snippet = { mode: "snippet", name: "q.sql", preview: "select 1", preview_is_truncated: true };
  expect(shown({ files: [email, snippet] })).toBe(
    "[Email: Hi]\n> From: <a@b.example>\n> Subject: Hi\n> \n> Body\n\n[Snippet: q.sql, which begins]\n```\nselect 1\n```",
  );
});

test("an unknown block gives up what text it has, or else the message's own text is used", () => {
  expect(shown({ text: "fallback", blocks: [{ type: "new", body: { type: "mrkdwn", text: "kept" } }] })).toBe(
    "kept",
  );
  expect(shown({ text: "fallback", blocks: [{ type: "new", data: 1 }, null] })).toBe("fallback");
});

test("no shape of block, attachment or file loses the rest of the message", () => {
  const type = fc.constantFrom("rich_text", "rich_text_list", "table", "date", "raw_number", "button", "new");
  const key = fc.constantFrom("text", "elements", "rows", "value", "timestamp", "indent", "fields", "files");
  const odd = fc.tuple(type, fc.dictionary(key, fc.jsonValue())).map(([type, rest]) => ({ ...rest, type }));
  fc.assert(
    fc.property(odd, (part) => {
      const message = { blocks: [part, rich(section(text("kept")))], attachments: [part], files: [part] };
      expect(shown(message)).toContain("kept");
    }),
    { seed: 1 },
  );
});
