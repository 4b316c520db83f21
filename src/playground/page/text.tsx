import type { ComponentChildren, JSX } from "preact";
import type { TextObject } from "../slack/elements.js";
import { passagesOf } from "../slack/mrkdwn.js";
import { textOfInline } from "../slack/reading.js";
import type { Inline, Passage } from "../slack/rich-text.js";
import { permalinkOf, TEAM } from "../slack/shapes.js";
import { type Client, nameOf, useClient } from "./client.js";
import { emojiOf, withEmoji } from "./emoji.js";

const STYLE_TAGS = [
  ["code", "code"],
  ["bold", "strong"],
  ["italic", "em"],
  ["strike", "s"],
  ["underline", "u"],
] as const;

/** The playground's own links open within the page. Of the rest, only web and mail addresses open at all. */
export function follow({ messages, channels, go, preview }: Client, url: string): void {
  if (!url.startsWith(TEAM.url)) {
    if (/^(https?|mailto):/i.test(url)) open(url, "_blank", "noreferrer");
    return;
  }
  const message = messages.find((each) => permalinkOf(each).split("?")[0] === url.split("?")[0]);
  const file = messages.flatMap(({ files = [] }) => files).find(({ id }) => url.includes(`/${id}/`));
  const channel = channels.find(({ id }) => url.includes(`/archives/${id}`));
  if (message) go({ channel: message.channel, threadTs: message.thread_ts ?? message.ts });
  else if (file) preview(file);
  else if (channel) go({ channel: channel.id });
}

export function Link({ url, children }: { url: string; children: ComponentChildren }): JSX.Element {
  const client = useClient();
  if (url.startsWith(TEAM.url))
    return (
      <button type="button" class="link" onClick={() => follow(client, url)}>
        {children}
      </button>
    );
  if (!/^(https?|mailto):/i.test(url)) return <>{children}</>;
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function bareOf(client: Client, inline: Inline): ComponentChildren {
  switch (inline.type) {
    case "link":
      return <Link url={inline.url}>{textOfInline(inline)}</Link>;
    case "emoji":
      return emojiOf(inline.name);
    case "user":
      return (
        <span class="mention" data-me={inline.user_id === client.user}>
          @{nameOf(client, inline.user_id)}
        </span>
      );
    case "channel":
      return (
        <span class="mention">
          #{client.channels.find(({ id }) => id === inline.channel_id)?.name ?? "private channel"}
        </span>
      );
    case "date": {
      const { locale = "en-US", timeZone = "UTC" } = client.people.find(({ id }) => id === client.user) ?? {};
      const style = { dateStyle: "full", timeStyle: "short", timeZone } as const;
      return new Date(inline.timestamp * 1000).toLocaleString(locale, style);
    }
    case "usergroup":
    case "broadcast":
      return <span class="mention">{textOfInline(inline)}</span>;
    default:
      return textOfInline(inline);
  }
}

function Inlines({ elements }: { elements: Inline[] }): JSX.Element {
  const client = useClient();
  const styled = (inline: Inline): ComponentChildren =>
    STYLE_TAGS.reduce<ComponentChildren>(
      (inner, [style, Tag]) => (inline.style?.[style] ? <Tag>{inner}</Tag> : inner),
      bareOf(client, inline),
    );
  return <>{elements.map(styled)}</>;
}

function PassageView({ passage }: { passage: Passage }): JSX.Element {
  if (passage.type !== "rich_text_list") {
    const Tag = (
      { rich_text_section: "div", rich_text_quote: "blockquote", rich_text_preformatted: "pre" } as const
    )[passage.type];
    return (
      <Tag dir="auto">
        <Inlines elements={passage.elements} />
      </Tag>
    );
  }
  const { style, indent = 0, offset = 0, border } = passage;
  const items = passage.elements.map((item, index) => (
    <li key={index} dir="auto">
      <Inlines elements={item.elements} />
    </li>
  ));
  const layout = { "data-indent": indent % 3, style: { marginInlineStart: `${indent * 1.5}em` } };
  const list =
    style === "ordered" ? (
      <ol start={offset + 1} {...layout}>
        {items}
      </ol>
    ) : (
      <ul {...layout}>{items}</ul>
    );
  return border ? <blockquote>{list}</blockquote> : list;
}

export function RichText({ passages }: { passages: Passage[] }): JSX.Element {
  return (
    <div class="text">
      {passages.map((passage, index) => (
        <PassageView key={index} passage={passage} />
      ))}
    </div>
  );
}

export function Mrkdwn({ text }: { text: string }): JSX.Element {
  return <RichText passages={passagesOf(text)} />;
}

export const labelOf = (object: TextObject): string =>
  object.type === "plain_text" && object.emoji === false ? object.text : withEmoji(object.text);

export function Text({ object }: { object: TextObject }): JSX.Element {
  return object.type === "mrkdwn" ? (
    <Mrkdwn text={object.text} />
  ) : (
    <div class="text" dir="auto">
      {labelOf(object)}
    </div>
  );
}
