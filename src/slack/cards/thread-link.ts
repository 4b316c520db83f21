import type { Catalog } from "../../text/en/index.js";
import type { Identity } from "../api.js";
import type { Span } from "./lines.js";
import { shortened } from "./text.js";

export function threadLink(
  { workspaceUrl }: Identity,
  channel: string,
  thread: string | null,
  title: string,
  t: Catalog,
): Span {
  const url = `${workspaceUrl}archives/${channel}${thread === null ? "" : `/p${thread.replace(".", "")}`}`;
  return { type: "link", url, text: shortened(title, 80) || t.home.untitled };
}
