import type { InputBlock, ModalView } from "@slack/types";
import { z } from "zod";
import { type Choice, type Hold, reasonedChoices } from "../../core/hold.js";
import { type Catalog, en } from "../../text/en/index.js";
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

function stageField({ subject }: Hold, t: Catalog): InputBlock {
  const stages = "stages" in subject ? subject.stages : [];
  const options = stages
    .map((name, i) => option(`${i + 1}. ${t.status.stage({ stage: name })}`, i))
    .slice(-maxOptions);
  return field("stage", t.modals.stage, {
    type: "static_select",
    options,
    initial_option: options.at(-1),
  });
}

function repositoryField(repositories: string[], t: Catalog): InputBlock {
  const options = repositories.map(option);
  if (options.length <= maxOptions)
    return field("repository", t.modals.repository, { type: "static_select", options });
  return field("name", t.modals.repository, { type: "plain_text_input" }, t.modals.repositoryHint);
}

export async function modalFor(
  { taskId, holdId, choice }: ModalClick,
  loaded: Loaded,
  t: Catalog = en,
): Promise<ModalView> {
  const purpose = { taskId, holdId, choice };
  if (choice === "handOver") {
    const to = field("to", t.modals.handOverTo, { type: "users_select" }, t.modals.handOverHint);
    return form(purpose, t.modals.handOver, t.modals.handOver, [to], t);
  }
  const hold = loaded.task.holds.find(({ id, choices }) => id === holdId && choices.includes(choice));
  if (!hold) return closedModal(t);
  if (choice === "edit") return openEditor(purpose, loaded, t);
  if (hold.subject.kind === "repository") {
    return form(
      purpose,
      t.modals.repositoryTitle,
      t.modals.repositorySubmit,
      [repositoryField(hold.subject.repositories, t)],
      t,
    );
  }
  const { title, submit, label, hint } =
    t.modals.reasons[z.enum([...reasonedChoices, "sendBack"]).parse(choice)];
  const reason = field(
    "reason",
    label,
    { type: "plain_text_input", multiline: true, max_length: maxInput, focus_on_load: true },
    hint,
  );
  return form(purpose, title, submit, choice === "sendBack" ? [stageField(hold, t), reason] : [reason], t);
}

function settled({ taskId, holdId }: Purpose, choice: Choice): Submission | null {
  return holdId === null ? null : { kind: "event", taskId, event: { type: "holdSettled", holdId, choice } };
}

function submitRepository(
  purpose: Purpose,
  values: Values,
  loaded: Loaded | null,
  t: Catalog,
): Submission | null {
  const subject = loaded?.task.holds.find(({ id }) => id === purpose.holdId)?.subject;
  if (subject?.kind !== "repository") return { kind: "update", view: closedModal(t) };
  const name = values.get("name")?.trim();
  const repository = subject.repositories.find(
    (one, i) => one === name || String(i) === values.get("repository"),
  );
  if (repository !== undefined) return settled(purpose, { name: "pick", repository });
  return {
    kind: "errors",
    errors: { [name === undefined ? "repository" : "name"]: t.modals.unlistedRepository },
  };
}

/** Null for a view that is not one of these modals. Whether the person may decide is for the core to say. */
export async function readSubmission(view: unknown, load: Load): Promise<Submission | null> {
  const read = readForm(view);
  if (!read) return null;
  const { purpose, values, t } = read;
  const { taskId, choice } = purpose;
  if (choice === "edit") return submitEditor(purpose, values, await load(taskId), t);
  if (choice === "pick") return submitRepository(purpose, values, await load(taskId), t);
  if (choice === "handOver") {
    const to = values.get("to");
    return to ? { kind: "handOver", taskId, to } : { kind: "errors", errors: { to: t.modals.noPerson } };
  }
  const reason = values.get("reason")?.trim();
  if (!reason) return { kind: "errors", errors: { reason: t.modals.noReason } };
  if (choice === "sendBack") {
    const stage = values.get("stage");
    if (!stage) return { kind: "errors", errors: { stage: t.modals.noStage } };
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
  return editorAfterClick(read.purpose, read.values, command, await load(read.purpose.taskId), read.t);
}
