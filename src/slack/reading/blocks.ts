import { z } from "zod";
import { codeBlock, codeSpan, joined, link, quote, table } from "./markdown.js";
import { BlockNode } from "./message.js";
import { dateText, decodeEntities, mention, mrkdwnText, type Names } from "./mrkdwn.js";

/** Far past what Slack lets a message nest. Anything deeper is left out. */
const maxDepth = 20;

/** Where blocks keep what they show, in reading order. A block that is new to Tiller is read by these. */
const shownFields = [
  "title",
  "subtitle",
  "label",
  "text",
  "body",
  "description",
  "details",
  "output",
  "fields",
  "elements",
  "child_blocks",
  "blocks",
  "tasks",
  "sources",
  "accessory",
  "actions",
];

/** Blocks, or any part of one, as Markdown. */
export function blockText(raw: unknown, names: Names, depth = 0): string {
  if (typeof raw === "string") return raw;
  if (depth > maxDepth) return "";
  const inner = (child: unknown): string => blockText(child, names, depth + 1);
  if (Array.isArray(raw)) return joined(raw.map(inner), "\n\n");
  const { data: node } = BlockNode.safeParse(raw);
  if (!node) return "";

  switch (node.type) {
    case "rich_text":
      return richText(node.elements, inner);
    case "rich_text_section":
      return node.elements.map((element) => styled(element, inner(element))).join("");
    case "rich_text_quote":
      return quote(inner({ ...node, type: "rich_text_section" }));
    case "rich_text_preformatted":
      return codeBlock(node.elements.map((element) => codeText(element, inner)).join(""), node.language);
    case "rich_text_list":
      return listText(node, node.elements.map(inner));
    case "table":
    case "data_table":
      return joined([inner(node.caption), table(node.rows.map((row) => row.map(inner)))], "\n\n");
    case "header":
      return `**${inner(node.text)}**`;
    case "divider":
      return "---";
    case "context":
    case "actions":
      return joined(node.elements.map(inner), " ");
    case "button":
      return node.url ? link(node.url, inner(node.text)) : `[Button: ${inner(node.text)}]`;
    case "image":
      return `[Image: ${joined([inner(node.title), node.alt_text, node.image_url], ", ")}]`;
    default:
      return leafText(node, names) ?? partsText(node, inner);
  }
}

type Render = (raw: unknown) => string;

function partsText(node: BlockNode, render: Render): string {
  const parts = shownFields.map((field) => render(node[field]));
  return joined([...parts, node.status && `Status: ${node.status}`, node.title_url || node.url], "\n");
}

function leafText(node: BlockNode, names: Names): string | null {
  const text = typeof node.text === "string" ? node.text : "";
  switch (node.type) {
    case "text":
    case "raw_text":
    case "markdown":
      return text;
    case "plain_text":
      return decodeEntities(text);
    case "mrkdwn":
      return mrkdwnText(text, names);
    case "raw_number":
    case "color":
      return (
        text ||
        z.coerce
          .string()
          .catch("")
          .parse(node.value ?? "")
      );
    case "link":
      return link(node.url, text);
    case "message_mention":
      return link(node.url, text) || "[Link to a message]";
    case "user":
      return mention("@", node.user_id, names);
    case "usergroup":
      return mention("@", node.usergroup_id, names);
    case "channel":
      return mention("#", node.channel_id, names);
    case "broadcast":
      return `@${node.range}`;
    case "emoji":
      return `:${node.name}:`;
    case "date":
      return dateText(node.timestamp);
    default:
      return null;
  }
}

/** Slack sends a nested list as a run of flat ones, which belong on consecutive lines. */
function richText(elements: unknown[], render: Render): string {
  const isList = (index: number): boolean => List.safeParse(elements[index]).success;
  return elements
    .map((element, index) => {
      const gap = isList(index) && isList(index + 1) ? "\n" : "\n\n";
      return render(element).replace(/\n$/, "") + (index < elements.length - 1 ? gap : "");
    })
    .join("");
}

const List = z.object({ type: z.literal("rich_text_list") });

function listText(list: BlockNode, items: string[]): string {
  const margin = "    ".repeat(list.indent);
  const lines = items.map((item, index) => {
    const marker = list.style === "ordered" ? `${list.offset + index + 1}. ` : "- ";
    return margin + marker + item.replaceAll("\n", `\n${margin}${" ".repeat(marker.length)}`);
  });
  return list.border > 0 ? quote(lines.join("\n")) : lines.join("\n");
}

const Link = z.object({ type: z.literal("link"), url: z.string(), text: z.string().optional() });

/** Slack turns addresses into links even inside code, where only the typed characters belong. */
function codeText(element: unknown, render: Render): string {
  const { data: typed } = Link.safeParse(element);
  return typed ? typed.text || typed.url : render(element);
}

const Styled = z.object({ style: z.record(z.string(), z.unknown()) });

function styled(element: unknown, text: string): string {
  const style = Styled.safeParse(element).data?.style;
  const core = text.trim();
  if (!style || core === "") return text;
  // Markdown's marks only count when they touch the words, so spaces stay outside them.
  const start = text.length - text.trimStart().length;
  let marked = style.code ? codeSpan(text) : core;
  if (style.italic) marked = `_${marked}_`;
  if (style.bold) marked = `**${marked}**`;
  if (style.strike) marked = `~~${marked}~~`;
  return style.code ? marked : text.slice(0, start) + marked + text.slice(start + core.length);
}
