import { agent } from "./agent.js";
import { amounts } from "./amounts.js";
import { buttons } from "./buttons.js";
import { checks } from "./checks.js";
import { connections } from "./connections.js";
import { recomputing, rendering } from "./documents.js";
import { evidence } from "./evidence.js";
import { figures } from "./figures.js";
import { files } from "./files.js";
import { gate } from "./gate.js";
import { github } from "./github.js";
import { hold } from "./hold.js";
import { home } from "./home.js";
import { interruptions } from "./interruptions.js";
import { language } from "./language.js";
import { failures, lessons } from "./memory.js";
import { editor, modals } from "./modals.js";
import { models } from "./models.js";
import { noPlan } from "./no-plan.js";
import { notices } from "./notices.js";
import { plan } from "./plan.js";
import { questions } from "./questions.js";
import { reading } from "./reading.js";
import { refusals } from "./refusals.js";
import { help, replies } from "./replies.js";
import { action, result } from "./result.js";
import { rules } from "./rules.js";
import { runtime } from "./runtime.js";
import { schedules } from "./schedules.js";
import { sender } from "./sender.js";
import { size } from "./size.js";
import { awaited, status } from "./status.js";
import { steps } from "./steps.js";
import { talk } from "./talk.js";
import { web } from "./web.js";
import { workspace } from "./workspace.js";

/** Everything that Tiller says to people, by area. Another language must have the same shape. */
export const en = {
  size,
  action,
  agent,
  amounts,
  awaited,
  buttons,
  checks,
  editor,
  connections,
  evidence,
  failures,
  figures,
  files,
  gate,
  help,
  github,
  hold,
  home,
  interruptions,
  language,
  lessons,
  modals,
  models,
  notices,
  noPlan,
  plan,
  questions,
  reading,
  recomputing,
  refusals,
  rendering,
  replies,
  result,
  rules,
  runtime,
  schedules,
  sender,
  status,
  steps,
  web,
  workspace,
  talk,
};

export type Catalog = typeof en;
