import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Channel } from "../slack/shapes.js";
import { type Client, titleOf, useClient } from "./client.js";
import { Icon, IconButton } from "./widgets.js";

const ATTACHED_BYTES = 40_000_000;

interface Completion {
  text: string;
  hint: string;
}

function completionsOf({ people }: Client, typed: string, inThread: boolean): Completion[] {
  const word = /(?:^\/|(?<!\S)@)\w*$/.exec(typed)?.[0].toLowerCase();
  if (!word) return [];
  const names = people.map(({ name, kind }) => ({ text: `@${name}`, hint: kind === "bot" ? "app" : kind }));
  const commands = inThread
    ? []
    : [
        { text: "/tiller", hint: "Start a task, or see yours" },
        { text: "/invite", hint: "Add @Tiller to this channel" },
      ];
  return [...commands, ...names].filter(
    ({ text }) => text.toLowerCase().startsWith(word) && text.toLowerCase() !== word,
  );
}

function base64Of(file: File): Promise<{ name: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: (reader.result as string).split(",")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

function Completions({
  completions,
  chosen,
  onPick,
}: {
  completions: Completion[];
  chosen?: Completion;
  onPick: (completion: Completion) => void;
}): JSX.Element {
  return (
    <div
      class="popup"
      data-up
      role="listbox"
      aria-label="Suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {completions.map((each) => (
        <button
          key={each.text}
          type="button"
          role="option"
          aria-selected={each === chosen}
          onClick={() => onPick(each)}
        >
          <strong>{each.text}</strong> <small>{each.hint}</small>
        </button>
      ))}
    </div>
  );
}

export function Composer({ channel, threadTs }: { channel: Channel; threadTs?: string }): JSX.Element {
  const client = useClient();
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const [cursor, setCursor] = useState(0);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const completions = completionsOf(client, text, Boolean(threadTs));
  const chosen = completions.at(cursor % completions.length);
  const tooLarge = files.reduce((sum, { size }) => sum + size, 0) > ATTACHED_BYTES;
  const sendable = (text.trim() !== "" || files.length > 0) && !tooLarge;
  const label = threadTs ? "Reply in the thread" : `Message ${titleOf(channel)}`;

  useLayoutEffect(() => {
    setCursor(0);
    box.current?.style.setProperty("height", "auto");
    // On a phone the channel is hidden behind its thread, and has no height to measure.
    if (box.current?.scrollHeight) box.current.style.setProperty("height", `${box.current.scrollHeight}px`);
  }, [text]);

  const complete = (completion: Completion): void =>
    setText(text.replace(/[/@]\w*$/, () => `${completion.text} `));

  async function send(): Promise<void> {
    setText("");
    setFiles([]);
    const attached = await Promise.all(files.map(base64Of));
    const { problem } = await client.act({
      type: "send",
      channel: channel.id,
      threadTs,
      text: text.trim(),
      files: attached,
    });
    if (!problem) return;
    setText((since) => text + since);
    setFiles(files);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, isComposing } = event;
    if (shiftKey || isComposing) return;
    if (chosen && (key === "Enter" || key === "Tab")) complete(chosen);
    else if (chosen && (key === "ArrowDown" || key === "ArrowUp"))
      setCursor(cursor + (key === "ArrowDown" ? 1 : -1));
    else if (key !== "Enter") return;
    else if (sendable) void send();
    event.preventDefault();
  }

  function attach(input: HTMLInputElement): void {
    setFiles([...files, ...(input.files ?? [])]);
    input.value = "";
  }

  return (
    <div class="composer">
      {chosen && <Completions completions={completions} chosen={chosen} onPick={complete} />}
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="composer-tools">
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          aria-label="Files to attach"
          onChange={(event) => attach(event.currentTarget)}
        />
        <IconButton icon="attach" label="Attach files" onClick={() => picker.current?.click()} />
        {files.map((file, index) => (
          <button
            key={index}
            type="button"
            class="chip"
            aria-label={`Remove ${file.name}`}
            onClick={() => setFiles(files.toSpliced(index, 1))}
          >
            {file.name} ×
          </button>
        ))}
        {tooLarge && (
          <p class="error" role="alert">
            Attach at most 40 MB at a time.
          </p>
        )}
        <small>as {client.people.find(({ id }) => id === client.user)?.name}</small>
        <button
          type="button"
          class="icon-button send"
          aria-label="Send"
          disabled={!sendable}
          onClick={() => void send()}
        >
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
