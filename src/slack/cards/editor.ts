import { isDeepStrictEqual } from "node:util";
import type { ModalView } from "@slack/types";
import { holdsOf } from "../../core/kernel/waiting.js";
import { stepProblems } from "../../core/plan/new-steps.js";
import { PlanRecord } from "../../core/plan/plan.js";
import type { Catalog } from "../../text/en/index.js";
import { isSentence, say, type Sentence, type Text } from "../../text/sentence.js";
import { editedSteps, type Editing, original, shown } from "./edited-steps.js";
import { editorView, needsBlockId } from "./editor-view.js";
import {
  type Arrangement,
  closedModal,
  type Loaded,
  noticeModal,
  type Purpose,
  type Submission,
  type Values,
} from "./form.js";
import { shortened } from "./text.js";

/*
 * A modal holds 100 blocks and 250 kB, and has nowhere to keep text but its inputs. So each step
 * is one row, and only those being changed are open, with their fields. They stay open until saved.
 */
const maxOpen = 7;
const openAtFirst = 4;
const blocksForSteps = 96;
const blocksPerOpenStep = 6;

function fits({ order, open }: Arrangement): boolean {
  return open.length <= maxOpen && order.length + open.length * blocksPerOpenStep <= blocksForSteps;
}

async function editingOf(
  purpose: Purpose,
  values: Values,
  loaded: Loaded | null,
  t: Catalog,
): Promise<Editing | null> {
  const subject = loaded && holdsOf(loaded.task, "plan").find(({ id }) => id === purpose.holdId)?.subject;
  if (!subject) return null;
  const plan = await loaded.blobs.read(subject.plan, PlanRecord);
  const order = [...plan.steps.keys()];
  const arrangement = purpose.arrangement ?? {
    order,
    open: order.length <= openAtFirst ? order : [],
    next: order.length,
  };
  return { task: loaded.task, policy: loaded.policy, subject, plan, arrangement, values, t };
}

export async function openEditor(purpose: Purpose, loaded: Loaded, t: Catalog): Promise<ModalView> {
  const editing = await editingOf(purpose, new Map(), loaded, t);
  if (!editing) return closedModal(t);
  if (fits(editing.arrangement)) return editorView(purpose, editing);
  return noticeModal(t.editor.tooLarge, t);
}

function rearranged({ order, open, next }: Arrangement, command: string): Arrangement {
  if (command === "add") return { order: [...order, next], open: [...open, next], next: next + 1 };
  const [verb, number] = command.split(":");
  const key = Number(number);
  const place = order.indexOf(key);
  const others = order.filter((other) => other !== key);
  if (place === -1) return { order, open, next };
  if (verb === "change") return { order, open: [...new Set([...open, key])], next };
  if (verb === "remove") return { order: others, open: open.filter((other) => other !== key), next };
  const to = verb === "top" ? 0 : Math.max(0, verb === "up" ? place - 1 : place + 1);
  return { order: others.toSpliced(to, 0, key), open, next };
}

/** The open steps that would lose something if they were closed. */
function changedKeys(editing: Editing): number[] {
  const { order, open } = editing.arrangement;
  const typed = editedSteps(editing);
  const untouched = editedSteps({ ...editing, values: new Map() });
  return open.filter((key) => {
    const place = order.indexOf(key);
    return key >= editing.plan.steps.length || !isDeepStrictEqual(typed[place], untouched[place]);
  });
}

export async function editorAfterClick(
  purpose: Purpose,
  values: Values,
  command: string,
  loaded: Loaded | null,
  t: Catalog,
): Promise<ModalView> {
  const editing = await editingOf(purpose, values, loaded, t);
  if (!editing) return closedModal(t);
  const { stepsPerStage } = editing.policy.limits;
  if (command === "add" && editing.arrangement.order.length >= stepsPerStage) {
    return editorView(purpose, editing, t.editor.atLimit({ steps: stepsPerStage }));
  }
  const tidied = { ...editing.arrangement, open: changedKeys(editing) };
  const arrangement = [editing.arrangement, tidied].map((one) => rearranged(one, command)).find(fits);
  if (arrangement) return editorView(purpose, { ...editing, arrangement });
  return editorView(purpose, editing, t.editor.full);
}

interface StepProblem {
  key: number;
  /** The input that a person would change to put it right. */
  blockId: string;
  text: string;
}

/** The rules speak to a model, of ids and outputs. A person is told in terms of the fields that they have. */
function inEditorTerms(problem: Sentence, editing: Editing, key: number): StepProblem {
  const { t, values } = editing;
  const at = (blockId: string, text: string): StepProblem => ({ key, blockId, text });
  const title = values.get(`title:${key}`) ?? shown(original(editing, key), "title");
  switch (problem.sentence) {
    case "rules.noAction":
      return at(`${title.trim() === "" ? "title" : "action"}:${key}`, t.editor.blank);
    case "rules.noStepCriteria":
      return at(`criteria:${key}`, t.editor.noCriteria);
    case "rules.cycle":
      return at(needsBlockId(editing, key), t.editor.cycle);
    case "rules.noTestsCheck":
      return at(`role:${key}`, t.editor.noTestCommand);
    default:
      return at(`role:${key}`, shortened(t.editor.problem({ problem: say(problem, t) }), 300));
  }
}

function stepProblemOf(problem: Text, editing: Editing): StepProblem | null {
  if (!isSentence(problem) || !isSentence(problem.args.problem)) return null;
  const key = editing.arrangement.order.find((each) => original(editing, each).id === problem.args.id);
  return key === undefined ? null : inEditorTerms(problem.args.problem, editing, key);
}

/** Errors go under their fields. When none of those is on screen, the form names each step by its number. */
function refused(purpose: Purpose, problems: Text[], editing: Editing): Submission {
  const { t, arrangement } = editing;
  const placed = problems.map((problem) => stepProblemOf(problem, editing));
  const inputs = new Set(editorView(purpose, editing).blocks.map((block) => block.block_id));
  const errors = placed.flatMap((each) =>
    each && inputs.has(each.blockId) ? [[each.blockId, each.text]] : [],
  );
  if (errors.length > 0) return { kind: "errors", errors: Object.fromEntries(errors) };
  const told = problems.map((problem, i) => {
    const step = placed[i];
    return step
      ? t.editor.inStep({ number: arrangement.order.indexOf(step.key) + 1, problem: step.text })
      : say(problem, t);
  });
  return { kind: "update", view: editorView(purpose, editing, told.join(" ")) };
}

export async function submitEditor(
  purpose: Purpose,
  values: Values,
  loaded: Loaded | null,
  t: Catalog,
): Promise<Submission> {
  const editing = await editingOf(purpose, values, loaded, t);
  const { taskId, holdId } = purpose;
  if (!editing || holdId === null) return { kind: "update", view: closedModal(t) };
  const steps = editedSteps(editing);
  const { existing, summary, risks, lessons } = editing.plan;
  const problems = stepProblems(editing.task, editing.policy, steps, existing);
  if (problems.length === 0) {
    return {
      kind: "event",
      taskId,
      event: {
        type: "holdSettled",
        holdId,
        choice: { name: "edit", steps, existing, unchanged: { summary, risks, lessons } },
      },
    };
  }
  return refused(purpose, problems, editing);
}
