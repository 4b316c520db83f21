import { JobFault } from "../../../core/kernel/fault.js";
import { SetupError } from "../../../core/setup-error.js";

/** A note is something that works with a limit, or that could not be checked. A failure's text gives its fix. */
export interface Finding {
  status: "ok" | "note" | "FAIL";
  text: string;
}

export const ok = (text: string): Finding => ({ status: "ok", text });
export const note = (text: string): Finding => ({ status: "note", text });
export const fail = (text: string): Finding => ({ status: "FAIL", text });

/** One check's failure never keeps the others from running. */
export async function findings(check: () => Promise<Finding[]> | Finding[]): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    const expected = error instanceof SetupError || error instanceof JobFault;
    return expected ? error.message.split(/\n(?=\S+:\d+: )/).map(fail) : [fail(String(error))];
  }
}
