import type { JSX } from "preact";
import { useErrorBoundary, useState } from "preact/hooks";
import type { Block } from "../slack/blocks.js";
import type { Confirm } from "../slack/elements.js";
import { TOKEN, unescape } from "../slack/mrkdwn.js";
import { type Json, type Message, permalinkOf } from "../slack/shapes.js";
import { Blocks, type Form, useForm } from "./blocks.js";
import { type Client, nameOf, useClient } from "./client.js";
import { Confirmation } from "./controls.js";
import { emojiOf } from "./emoji.js";
import { FileCard } from "./files.js";
import { Mrkdwn } from "./text.js";
import { Avatar, Icon, IconButton, Menu, type MenuItem } from "./widgets.js";

const BADGES = { bot: "App", guest: "Guest", external: "External", member: undefined };
const DELETION: Confirm = {
  title: { type: "plain_text", text: "Delete this message?" },
  text: { type: "plain_text", text: "This cannot be undone." },
  confirm: { type: "plain_text", text: "Delete" },
  style: "danger",
};

const timeOf = (ts: string): string =>
  new Date(Number(ts) * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

/** A message's text as its author typed it. */
function typedOf(client: Client, text: string): string {
  const untokened = text.replace(TOKEN, (_whole, token: string) =>
    token.startsWith("@")
      ? `@${nameOf(client, token.slice(1))}`
      : token.replace(/^#\w+\|/, "#").replace(/^!/, "@"),
  );
  return unescape(untokened);
}

function Editor({ message, onDone }: { message: Message; onDone: () => void }): JSX.Element {
  const client = useClient();
  const [text, setText] = useState(typedOf(client, message.text));
  const save = (): void =>
    void client.act({ type: "edit", message, text }).then(({ problem }) => problem ?? onDone());
  return (
    <div class="input">
      <textarea
        aria-label="Edit the message"
        rows={3}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="actions">
        <button type="button" class="button" onClick={onDone}>
          Cancel
        </button>
        <button type="button" class="button" data-style="primary" disabled={!text.trim()} onClick={save}>
          Save
        </button>
      </div>
    </div>
  );
}

function Attachment({ attachment, form }: { attachment: Json; form: Form }): JSX.Element {
  const { author_name, title, text, fallback, blocks } = attachment;
  const lines = [author_name, title, text ?? fallback].filter((line) => typeof line === "string");
  return (
    <blockquote>
      {blocks ? <Blocks blocks={blocks as Block[]} form={form} /> : <Mrkdwn text={lines.join("\n")} />}
    </blockquote>
  );
}

function Body({ message }: { message: Message }): JSX.Element {
  const { channel, ts, text, blocks = [], attachments, files, reactions } = message;
  const form = useForm({ channel, ts }, blocks);
  // Attachments, and blocks from anyone but the app, have passed no validator.
  const [broken] = useErrorBoundary((error) => console.error(error));
  if (broken) return <p class="note">The playground cannot show this message.</p>;
  return (
    <>
      {blocks.length > 0 ? <Blocks blocks={blocks} form={form} /> : <Mrkdwn text={text} />}
      {form.confirmation}
      {message.edited && !message.bot_id && <small>(edited)</small>}
      {attachments?.map((attachment, index) => (
        <Attachment key={index} attachment={attachment} form={form} />
      ))}
      {files?.map((file) => (
        <FileCard key={file.id} file={file} />
      ))}
      {reactions && (
        <div class="reactions">
          {reactions.map(({ name, count }) => (
            <span key={name} class="chip" title={`:${name}:`}>
              {emojiOf(name)} {count}
            </span>
          ))}
        </div>
      )}
    </>
  );
}

function Replies({ root, onOpen }: { root: Message; onOpen: () => void }): JSX.Element {
  const replies = useClient().messages.filter(
    (message) => message.thread_ts === root.ts && message.ts !== root.ts,
  );
  return (
    <button type="button" class="replies" onClick={onOpen}>
      {[...new Set(replies.map(({ user }) => user))].slice(0, 4).map((user) => (
        <Avatar key={user} user={user} />
      ))}
      <strong>
        {root.reply_count} {root.reply_count === 1 ? "reply" : "replies"}
      </strong>
      <small>Last at {timeOf(replies.at(-1)?.ts ?? root.ts)}</small>
    </button>
  );
}

export function MessageView({ message, inThread }: { message: Message; inThread?: boolean }): JSX.Element {
  const client = useClient();
  const [doing, setDoing] = useState<"editing" | "deleting">();
  const { channel, ts, user } = message;
  const author = client.people.find(({ id }) => id === user);
  const badge = author && BADGES[author.kind];
  const ephemeral = "visibleTo" in message;
  const openThread = (): void => client.go({ channel, threadTs: message.thread_ts ?? ts });

  function startTask(): void {
    openThread();
    void client.act({ type: "shortcut", message });
  }
  function remove(agreed: boolean): void {
    setDoing(undefined);
    if (agreed) void client.act({ type: "remove", message });
  }
  const items: MenuItem[] = [
    { label: "Start a Tiller task", run: startTask },
    { label: "Copy link", run: () => void navigator.clipboard.writeText(permalinkOf(message)) },
    ...(user === client.user ? [{ label: "Edit message", run: () => setDoing("editing") }] : []),
    { label: "Delete message", danger: true, run: () => setDoing("deleting") },
  ];

  return (
    <article
      class="message"
      aria-label={`${author?.name ?? "Deleted"} at ${timeOf(ts)}`}
      data-ts={ts}
      data-ephemeral={ephemeral}
      data-open={!inThread && client.place.threadTs === ts}
    >
      {ephemeral && (
        <small class="only-you">
          <Icon name="eye" /> Only visible to you
        </small>
      )}
      <Avatar user={user} />
      <div class="message-body">
        {author && (
          <header>
            <strong>{author.name}</strong>
            {badge && <span class="badge">{badge}</span>}
            <small>{timeOf(ts)}</small>
          </header>
        )}
        {doing === "editing" ? (
          <Editor message={message} onDone={() => setDoing(undefined)} />
        ) : (
          <Body message={message} />
        )}
        {!inThread && Boolean(message.reply_count) && <Replies root={message} onOpen={openThread} />}
      </div>
      {!ephemeral && (
        <div class="message-tools">
          {!inThread && <IconButton icon="thread" label="Open the thread" onClick={openThread} />}
          <Menu label="More actions" items={items} />
        </div>
      )}
      {doing === "deleting" && <Confirmation confirm={DELETION} onAnswer={remove} />}
    </article>
  );
}
