import { blockText } from "./blocks.js";
import { codeBlock, joined, link, oneLine, quote } from "./markdown.js";
import { SlackMessage, type SlackAttachment, type SlackFile, shownAttachments } from "./message.js";
import { mrkdwnText, type Names } from "./mrkdwn.js";

/**
 * Everything that a person can see in a message, as Markdown. `message` is whatever Slack sent.
 * `fileNames` gives, by file id, the names under which the files are kept.
 */
export function messageText(message: unknown, names: Names, fileNames: Names = new Map()): string {
  const { data } = SlackMessage.safeParse(message);
  if (!data) return "";
  const file = (each: SlackFile): string => fileText(each, fileNames);
  return joined(
    [
      // With blocks, `text` is only the notification's wording.
      blockText(data.blocks, names) || mrkdwnText(data.text, names),
      ...shownAttachments(data).map((each) => attachmentText(each, names, each.files.map(file))),
      ...data.files.map(file),
    ],
    "\n\n",
  );
}

function attachmentText(attachment: SlackAttachment, names: Names, files: string[]): string {
  const decode = (text: string): string => mrkdwnText(text, names);
  const forwarded = attachment.message_blocks.flatMap(({ message }) => message.blocks);
  const content = joined(
    [
      link(attachment.title_link, decode(attachment.title)),
      blockText(forwarded, names) || decode(attachment.text),
      ...attachment.fields.map(({ title, value }) => joined([decode(title), decode(value)], ": ")),
      blockText(attachment.blocks, names),
      attachment.image_url && `[Image: ${attachment.image_url}]`,
      ...files,
    ],
    "\n",
  );
  const body = content || decode(attachment.fallback);
  if (attachment.is_share) {
    const source = joined([oneLine(attachment.author_name), attachment.from_url], ", ");
    return `Forwarded message${source && ` (${source})`}:\n${quote(body)}`;
  }
  const buttons = attachment.actions.map(({ text, url }) => (url ? link(url, text) : `[Button: ${text}]`));
  const panel = joined([attachment.author_name, body, buttons.join(" "), decode(attachment.footer)], "\n");
  return joined([decode(attachment.pretext), panel && quote(panel)], "\n");
}

function fileText(file: SlackFile, fileNames: Names): string {
  const name = fileNames.get(file.id) ?? oneLine(file.name || file.title || file.id);
  if (file.mode === "email") return `[Email: ${name}]\n${quote(emailText(file))}`;
  if (file.mode !== "snippet" || !file.preview) return `[File: ${name}]`;
  return `[Snippet: ${name}${file.preview_is_truncated ? ", which begins" : ""}]\n${codeBlock(file.preview)}`;
}

function emailText(email: SlackFile): string {
  const header = (label: string, value: string): string => value && `${label}: ${value}`;
  const people = (mailboxes: SlackFile["from"]): string =>
    mailboxes.map(({ name, address }) => joined([name, address && `<${address}>`], " ")).join(", ");
  const headers = [
    header("From", people(email.from)),
    header("To", people(email.to)),
    header("Cc", people(email.cc)),
    header("Subject", email.subject),
    header("Attached", email.attachments.map(({ filename }) => filename).join(", ")),
  ];
  return joined([joined(headers, "\n"), email.plain_text], "\n\n");
}
