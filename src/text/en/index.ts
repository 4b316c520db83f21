import { amounts } from "./amounts.js";
import { buttons } from "./buttons.js";
import { evidence } from "./evidence.js";
import { gate } from "./gate.js";
import { hold } from "./hold.js";
import { interruptions } from "./interruptions.js";
import { notices } from "./notices.js";
import { plan } from "./plan.js";
import { questions } from "./questions.js";
import { action, result } from "./result.js";
import { rules } from "./rules.js";
import { awaited, status } from "./status.js";
import { steps } from "./steps.js";

/** Everything that Tiller says to people, by area. Another language must have the same shape. */
export const en = {
  action,
  amounts,
  awaited,
  buttons,
  evidence,
  gate,
  hold,
  interruptions,
  notices,
  plan,
  questions,
  result,
  rules,
  status,
  steps,
};

export type Catalog = typeof en;
