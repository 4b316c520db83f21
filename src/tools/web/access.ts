import type { Page } from "../../web/page.js";
import type { Searched } from "../../web/web.js";

/** The web, as one batch of a job's tools may reach it. */
export interface WebAccess {
  /** The addresses that members wrote, and that searches returned before this batch. */
  allowed: Set<string>;
  /** The stored text of a page that the task read a short while ago. */
  recent(address: string): Promise<string | null>;
  read(address: string): Promise<Page>;
  /** Null once the job may search no more. */
  search: ((query: string) => Promise<Searched>) | null;
}
