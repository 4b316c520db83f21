import type { ChoiceName } from "../../core/hold.js";
import type { CardSource } from "./card.js";
import type { Part } from "./layout.js";

/** What a hold's card says, before it is fitted to a message and marked as open or closed. */
export interface HoldContent {
  /** Tiller's own words, like `ask`, since both also go into the notification. */
  title: string;
  /** The decision that is needed, to follow the decider's name. Null when nobody is waited for. */
  ask: string | null;
  /** Who is asked, when that is not the requester. */
  deciders?: string[];
  parts: Part[];
  /** What the buttons will do. */
  smallPrint?: string;
  /** Attached when the card is too long, if the text has a better form than its parts give. */
  source?: string;
}

/** What one hold's card is made from. */
export interface HoldSource extends CardSource {
  holdId: number;
  choices: ChoiceName[];
}
