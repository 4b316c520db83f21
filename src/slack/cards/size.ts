import type { Size } from "../../core/plan/size.js";
import type { Catalog } from "../../text/en/index.js";
import { italic } from "../../text/rich.js";
import { line, type Line } from "./lines.js";

export function sizeLine(size: Size, t: Catalog): Line {
  if (size.name === "small") return line(italic(t.size.small));
  return line(italic(size.raisedFor === null ? t.size.full : t.size.raised[size.raisedFor]));
}
