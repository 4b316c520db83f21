import type { InputBlock, ModalView } from "@slack/types";
import { z } from "zod";
import { type Choice, type Hold, reasonedChoices } from "../../core/hold.js";
import { en } from "../../text/en/index.js";
import type { ModalClick } from "./controls.js";
import { editorAfterClick, openEditor, submitEditor } from "./editor.js";
import {
  closedModal,
  field,
  form,
  type Loaded,
  maxInput,
  option,
  type Purpose,
  readForm,
  type Submission,
  type Values,
} from "./form.js";

type Load = (taskId: string) => Promise<Loaded | null>;

const maxOptions = 100;

const reasons = {
  reject: [
    "Reject the plan",
    "Reject",
    "What should be different?",
    "Every later plan for this task follows what you write.",
  ],
  guide: [
    "Retry with guidance",
    "Retry",
    "What should it do differently?",
    "The step gets a fresh set of rounds.",
  ],
  overrule: [
    "Overrule the gate",
    "Overrule",
    "Why is it right to go on?",
    "The result shows your name and this reason.",
  ],
  requestChanges: [
    "Request changes",
    "Request changes",
    "What should change?",
    "Tiller makes one reviewed edit, and shows the difference.",
  ],
  sendBack: [
    "Send back",
    "Send back",
    "What should be different?",
    "That stage and the later ones start afresh, with only this reason carried back.",
  ],
} as const;

function stageField({ subject }: Hold): InputBlock {
  const stages = "stages" in subject ? subject.stages : [];
  const options = stages
    .map((name, i) => option(`${i + 1}. ${en.status.stage({ stage: name })}`, i))
    .slice(-maxOptions);
  return field("stage", "Back to which stage?", {
    type: "static_select",
    options,
    initial_option: options.at(-1),
  });
}

function repositoryField(repositories: string[]): InputBlock {
  const options = repositories.map(option);
  if (options.length <= maxOptions)
    return field("repository", "Repository", { type: "static_select", options });
  return field("name", "Repository", { type: "plain_text_input" }, "Its name, as the card gives it.");
}

export async function modalFor({ taskId, holdId, choice }: ModalClick, loaded: Loaded): Promise<ModalView> {
  const purpose = { taskId, holdId, choice };
  if (choice === "handOver") {
    const hint = "They become the requester, and make this task's decisions from now on.";
    return form(purpose, "Hand over", "Hand over", [field("to", "To whom?", { type: "users_select" }, hint)]);
  }
  const hold = loaded.task.holds.find(({ id, choices }) => id === holdId && choices.includes(choice));
  if (!hold) return closedModal;
  if (choice === "edit") return openEditor(purpose, loaded);
  if (hold.subject.kind === "repository") {
    return form(purpose, "Choose a repository", "Choose", [repositoryField(hold.subject.repositories)]);
  }
  const [title, submit, label, hint] = reasons[z.enum([...reasonedChoices, "sendBack"]).parse(choice)];
  const reason = field(
    "reason",
    label,
    { type: "plain_text_input", multiline: true, max_length: maxInput, focus_on_load: true },
    hint,
  );
  return form(purpose, title, submit, choice === "sendBack" ? [stageField(hold), reason] : [reason]);
}

function settled({ taskId, holdId }: Purpose, choice: Choice): Submission | null {
  return holdId === null ? null : { kind: "event", taskId, event: { type: "holdSettled", holdId, choice } };
}

function submitRepository(purpose: Purpose, values: Values, loaded: Loaded | null): Submission | null {
  const subject = loaded?.task.holds.find(({ id }) => id === purpose.holdId)?.subject;
  if (subject?.kind !== "repository") return { kind: "update", view: closedModal };
  const name = values.get("name")?.trim();
  const repository = subject.repositories.find(
    (one, i) => one === name || String(i) === values.get("repository"),
  );
  if (repository !== undefined) return settled(purpose, { name: "pick", repository });
  return {
    kind: "errors",
    errors: { [name === undefined ? "repository" : "name"]: "Choose a repository that the card lists." },
  };
}

/** Null for a view that is not one of these modals. Whether the person may decide is for the core to say. */
export async function readSubmission(view: unknown, load: Load): Promise<Submission | null> {
  const read = readForm(view);
  if (!read) return null;
  const { purpose, values } = read;
  const { taskId, choice } = purpose;
  if (choice === "edit") return submitEditor(purpose, values, await load(taskId));
  if (choice === "pick") return submitRepository(purpose, values, await load(taskId));
  if (choice === "handOver") {
    const to = values.get("to");
    return to ? { kind: "handOver", taskId, to } : { kind: "errors", errors: { to: "Choose a person." } };
  }
  const reason = values.get("reason")?.trim();
  if (!reason) return { kind: "errors", errors: { reason: "Write a few words, so that Tiller knows why." } };
  if (choice === "sendBack") {
    const stage = values.get("stage");
    if (!stage) return { kind: "errors", errors: { stage: "Choose a stage." } };
    return settled(purpose, { name: choice, stage: Number(stage), reason });
  }
  const name = reasonedChoices.find((name) => name === choice);
  return name ? settled(purpose, { name, reason }) : null;
}

const ClickInModal = z.object({
  view: z.unknown(),
  actions: z.array(
    z.object({ value: z.string().optional(), selected_option: z.object({ value: z.string() }).nullish() }),
  ),
});

/** The view to show after a click inside the step editor. Null for any other `block_actions` payload. */
export async function modalAfterClick(body: unknown, load: Load): Promise<ModalView | null> {
  const click = ClickInModal.safeParse(body).data;
  const read = readForm(click?.view);
  const command = click?.actions[0]?.selected_option?.value ?? click?.actions[0]?.value;
  if (read?.purpose.choice !== "edit" || command === undefined) return null;
  return editorAfterClick(read.purpose, read.values, command, await load(read.purpose.taskId));
}
