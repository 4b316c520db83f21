import { type MarkedToken, marked, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { unescape } from "../slack/mrkdwn.js";
import { Link } from "./text.js";

const nodesOf = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(nodeOf);

function tableOf({ header, rows }: Tokens.Table): JSX.Element {
  const rowOf = (Cell: "th" | "td", cells: Tokens.TableCell[]): JSX.Element => (
    <tr>
      {cells.map((cell, index) => (
        <Cell key={index} style={{ textAlign: cell.align }}>
          {nodesOf(cell.tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div class="table">
      <table>
        <thead>{rowOf("th", header)}</thead>
        <tbody>{rows.map((row) => rowOf("td", row))}</tbody>
      </table>
    </div>
  );
}

// Tokens become elements and never HTML, so the HTML in a document is shown as text and its pictures are not fetched.
function nodeOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "heading":
      return h(`h${token.depth}`, null, nodesOf(token.tokens));
    case "paragraph":
      return <p dir="auto">{nodesOf(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, nodesOf(token.tokens));
    case "hr":
    case "br":
      return h(token.type, null);
    case "list":
      return token.ordered ? (
        <ol start={token.start || 1}>{nodesOf(token.items)}</ol>
      ) : (
        <ul>{nodesOf(token.items)}</ul>
      );
    case "list_item":
      return <li dir="auto">{nodesOf(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return tableOf(token);
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
    case "image":
      return <Link url={token.href}>{nodesOf(token.tokens)}</Link>;
    case "text":
      return token.tokens ? nodesOf(token.tokens) : unescape(token.text);
    case "escape":
    case "html":
      return token.text;
    default:
      return null;
  }
}

export function Markdown({ source }: { source: string }): JSX.Element {
  return <div class="markdown">{nodesOf(marked.lexer(source))}</div>;
}
