import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { View } from "../slack/shapes.js";
import { Blocks, useForm } from "./blocks.js";
import { useClient } from "./client.js";
import { labelOf } from "./text.js";
import { Dialog } from "./widgets.js";

export function Modal({ view }: { view: View }): JSX.Element | null {
  const { act, playback } = useClient();
  const form = useForm("modal", view.blocks);
  const [submitting, setSubmitting] = useState(false);
  useEffect(() => {
    const invalid = submitting ? null : document.querySelector<HTMLElement>("dialog [aria-invalid=true]");
    invalid?.closest(".input")?.scrollIntoView({ block: "center" });
    invalid?.focus({ preventScroll: true });
  }, [submitting]);
  if (view.type !== "modal") return null;

  const close = (): void => void act({ type: "closeModal" });
  async function submit(): Promise<void> {
    setSubmitting(true);
    const { errors, problem } = await act({ type: "submit", entries: form.entries });
    form.setErrors(errors ?? { "": problem ?? "" });
    setSubmitting(false);
  }

  const footer = (
    <>
      {form.errors[""] && (
        <p class="error" role="alert">
          {form.errors[""]}
        </p>
      )}
      <button type="button" class="button" onClick={close}>
        {view.close?.text ?? "Cancel"}
      </button>
      {view.submit && (
        <button
          type="button"
          class="button"
          data-style="primary"
          disabled={submitting}
          onClick={() => void submit()}
        >
          {view.submit.text}
        </button>
      )}
    </>
  );
  return (
    <Dialog title={labelOf(view.title)} onClose={close} footer={footer}>
      <Blocks blocks={view.blocks} form={form} />
      {form.confirmation}
      {playback && (
        <p class="note">In playback the model’s answers are stored, and will not follow what you write.</p>
      )}
    </Dialog>
  );
}
