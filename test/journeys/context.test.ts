import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadLibrary } from "../../src/jobs/prompts/library.js";
import { projectRoot } from "../support/tiller.js";
import {
  brief,
  type Call,
  compensation,
  json,
  plan,
  reading,
  review,
  step,
  tool,
  work,
} from "./scripted-model.js";
import { team } from "./team.js";

/** All that the vendor was sent: the system text, every turn and every tool's result. */
const whole = ({ system, turns }: Call) => JSON.stringify([system, turns]);
const marksIn = (calls: Call[]) =>
  [...new Set(calls.flatMap((call) => whole(call).match(/MARK_\w+/g) ?? []))].toSorted();
const toolOutputOf = ({ turns }: Call) =>
  turns.flatMap((turn) => (turn.from === "tools" ? turn.results.map(({ output }) => output) : [])).join("\n");

describe("context", () => {
  const { ask } = team();

  test("working material stays in its stage, and a constraint reaches every call", async (t) => {
    let sentBack = false;
    const mark = ({ stage }: Call, what: string) => (sentBack ? what : `MARK_${stage}_${what}`);
    const fileOf = ({ stage }: Call) => `${sentBack ? "new" : "old"}-${stage}.md`;
    const question = { text: "Who may book?", suggestions: ["Staff only", "Anyone"], assumption: "Anyone." };
    const task = await ask(t, {
      "navigator-intake": ({ nth }) =>
        nth === 1
          ? json({ decision: { kind: "questions", questions: [question] } })
          : brief(["define", "build"], { constraints: ["No fees."] }),
      "navigator-plan": (call) =>
        plan(
          [step(call.stage, { action: mark(call, "action"), outputs: [fileOf(call)] })],
          mark(call, "plan"),
        ),
      writer: (call) =>
        call.turn === 1
          ? { text: mark(call, "transcript"), ...tool("search", { pattern: "desk", path: "." }) }
          : work({ [fileOf(call)]: `Book a desk. ${call.round < 3 ? mark(call, "draft") : fileOf(call)}\n` }),
      reviewer: (call) =>
        call.round < 3
          ? review(call, { problem: mark(call, "review"), earlier: call.round === 1 ? "fixed" : "open" })
          : undefined,
      "navigator-compensate": (call) => compensation("approach", mark(call, "guidance")),
    });
    await task.click("Staff only");
    await task.click("choose:approve");
    await task.click("choose:approve");
    await task.card("choose:accept");
    const before = task.calls();
    sentBack = true;
    await task.fill("choose:sendBack", { stage: "1. Define", reason: "Cover standing desks." });
    await task.click("choose:approve");
    await task.click("choose:approve");
    await task.accept();
    const after = task.calls().slice(before.length);

    // Each mark did reach calls of its own stage, so its absence elsewhere means something.
    for (const stage of ["define", "build"]) {
      const own = ["action", "draft", "guidance", "plan", "review", "transcript"].map(
        (what) => `MARK_${stage}_${what}`,
      );
      expect(marksIn(before.filter((call) => call.stage === stage))).toEqual(own);
    }
    const judges = before.filter(({ role }) => role === "sceptic" || role === "acceptor");
    expect(judges.map(({ role }) => role)).toEqual(["sceptic", "acceptor"]);
    expect(marksIn([...judges, ...after])).toEqual([]);
    expect(marksIn(task.calls("screener", "reviewer")).join()).not.toContain("transcript");

    const laterWork = before.findLast(({ role }) => role === "writer")!;
    expect(toolOutputOf(laterWork)).toContain("Book a desk. old-define.md");
    expect(after.map(whole).join("")).not.toMatch(/old-(define|build)/);

    for (const { role, prompt } of task.calls().slice(1))
      expect(prompt, role).toContain("answered: Staff only");
    for (const { role, prompt } of task.calls().slice(2)) expect(prompt, role).toContain("No fees.");
    for (const { role, prompt } of after) expect(prompt, role).toContain("Cover standing desks.");
  });

  test("every input stays under its cap with a 20 MB file and 2,000 messages", async (t) => {
    const content = Buffer.alloc(20 * 2 ** 20, "Desk 17 was booked on Monday and left empty.\n");
    const talk = Array.from({ length: 1997 }, (_, i) => ({
      text: `Remark ${i}: ${"desks are scarce; ".repeat(8)}`,
    }));
    const inputs = ["_thread/bookings.txt", "_thread/messages.md"];
    const search = tool("search", { pattern: "Remark 1000:", path: "_thread/messages.md" });
    const task = await ask(
      t,
      {
        "navigator-intake": ({ nth }) => (nth === 1 ? json({ decision: { kind: "quick" } }) : undefined),
        quick: () => ({ text: "Share them." }),
        "navigator-mention": () => reading("question", { reply: "It waits for you." }),
        "navigator-plan": () => plan([step("rules", { inputs }), step("notice")]),
        writer: ({ step, turn }) => (step === "rules" && turn === 1 ? search : undefined),
      },
      [{ text: "The bookings.", files: [{ name: "bookings.txt", content }] }, ...talk],
    );
    await task.click("choose:redo");
    await task.click("choose:approve");
    await task.card("choose:accept");
    task.say("@Tiller where are we?");
    await task.called("navigator-mention");

    const { roles } = loadLibrary([join(projectRoot, "prompts")]);
    for (const call of task.calls()) {
      const bytes = Buffer.byteLength(call.system + call.prompt + toolOutputOf(call));
      expect(bytes / 3, call.role).toBeLessThanOrEqual(roles.get(call.role)!.inputTokens);
    }
    const digested = task.calls("digester").flatMap(({ prompt }) => prompt.match(/Remark \d+/g) ?? []);
    expect(new Set(digested).size).toBe(talk.length);
    const [intake] = task.calls("navigator-intake");
    expect(intake?.prompt).toMatch(/Digest of part 1\..*Digest of part 2\./s);
    expect(intake?.prompt).not.toContain("Remark 1000");
    const searched = task.calls("writer").find(({ turn }) => turn === 2)!;
    expect(searched.prompt).toContain("Not the whole file");
    expect(toolOutputOf(searched)).toContain("Remark 1000: desks are scarce");
  });
});
