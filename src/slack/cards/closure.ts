import type { Closure, Hold } from "../../core/hold.js";
import type { Catalog } from "../../text/en/index.js";
import { type Inline, mention } from "./lines.js";

/** Who decided what, as a sentence. */
export function closureText(closure: Closure, t: Catalog, hold?: Hold): Inline {
  switch (closure.how) {
    case "settled":
      if (hold?.subject.kind === "feedback" && closure.choice === "approveAll")
        return t.github.approvedRounds({ by: mention(closure.by) });
      return t.hold.decided[closure.choice]({ by: mention(closure.by) });
    case "inAdvance":
      return t.hold.approvedInAdvance({ by: mention(closure.by) });
    case "cancelled":
      return t.hold.decided.cancel({ by: mention(closure.by) });
    case "done":
      return t.hold.movedOn;
    case "outdated":
      return t.hold.outdated;
  }
}
