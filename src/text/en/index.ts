import { agent } from "./agent.js";
import { amounts } from "./amounts.js";
import { buttons } from "./buttons.js";
import { evidence } from "./evidence.js";
import { gate } from "./gate.js";
import { hold } from "./hold.js";
import { interruptions } from "./interruptions.js";
import { editor, modals } from "./modals.js";
import { notices } from "./notices.js";
import { plan } from "./plan.js";
import { questions } from "./questions.js";
import { refusals } from "./refusals.js";
import { action, result } from "./result.js";
import { rules } from "./rules.js";
import { sender } from "./sender.js";
import { awaited, status } from "./status.js";
import { steps } from "./steps.js";

/** Everything that Tiller says to people, by area. Another language must have the same shape. */
export const en = {
  agent,
  action,
  amounts,
  awaited,
  buttons,
  editor,
  evidence,
  gate,
  hold,
  interruptions,
  modals,
  notices,
  plan,
  questions,
  refusals,
  result,
  rules,
  sender,
  status,
  steps,
};

export type Catalog = typeof en;
