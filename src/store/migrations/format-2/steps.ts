import type { Step } from "../step.js";
import { proof } from "./proof.js";
import { sender } from "./sender.js";
import { talk } from "./talk.js";
import { toolCalls } from "./tool-calls.js";

/** What turns format 1 into format 2, in order. Each area of change has a file in this folder. */
export const steps: Step[] = [proof, talk, sender, toolCalls];
