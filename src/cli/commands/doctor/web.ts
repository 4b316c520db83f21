import { openCatalog } from "../../../models/catalog.js";
import { say } from "../../../text/sentence.js";
import { openWeb } from "../../../web/web.js";
import type { Setup } from "../../services.js";
import { type Finding, fail, note, ok } from "./finding.js";

const label = { task: "", role: "web-search", stage: "", step: "", round: 1, turn: 1 };

/** Makes one search, and fetches no page. */
export async function checkWeb({ config, environment: { variables } }: Setup): Promise<Finding[]> {
  const { searcher } = openWeb(config, openCatalog(config.models, variables), variables);
  if (!searcher)
    return [note("Members' links are read, and nothing is searched. web.search can name a provider.")];
  const searched = await searcher.search("Slack", label, new AbortController().signal);
  return [
    searched.ok ? ok(`Queries go to ${searcher.name}, which answered one.`) : fail(say(searched.reason)),
  ];
}
