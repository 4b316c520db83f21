import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SharedFile } from "../slack/shapes.js";
import { useClient } from "./client.js";
import { Markdown } from "./markdown.js";
import { fileAddress } from "./server.js";
import { Dialog, Icon } from "./widgets.js";

const PREVIEW_BYTES = 1_000_000;
const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

function sizeOf(bytes = 0): string {
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function FileCard({ file }: { file: SharedFile }): JSX.Element {
  const { preview } = useClient();
  const { id, name, title, size } = file;
  if (!name) return <p class="note">This file is not available.</p>;
  const card = (
    <div class="file">
      <button type="button" aria-label={`Preview ${name}`} onClick={() => preview(file)}>
        <span class="file-icon">
          <Icon name="file" />
        </span>
        <span class="file-name">
          <strong>{title ?? name}</strong>
          <small>
            {title === name ? "" : `${name} · `}
            {sizeOf(size)}
          </small>
        </span>
      </button>
      <a class="icon-button" href={fileAddress(id)} download={name} aria-label={`Download ${name}`}>
        <Icon name="download" />
      </a>
    </div>
  );
  if (!file.mimetype?.startsWith("image/")) return card;
  return (
    <>
      {card}
      <img class="file-picture" src={fileAddress(id)} alt={title ?? name} />
    </>
  );
}

function TextPreview({ id, name = "" }: SharedFile): JSX.Element {
  const [text, setText] = useState("");
  useEffect(() => {
    fetch(fileAddress(id))
      .then((response) => response.text())
      .then(setText, () => setText("The file could not be loaded."));
  }, [id]);
  if (/\.(md|markdown)$/i.test(name)) return <Markdown source={text} />;
  if (!/\.(diff|patch)$/i.test(name)) return <pre>{text}</pre>;
  return (
    <pre>
      {text.split("\n").map((line, index) => (
        <div key={index} class={DIFF_LINES[line.charAt(0)]}>
          {line || " "}
        </div>
      ))}
    </pre>
  );
}

export function FilePreview({ file, onClose }: { file: SharedFile; onClose: () => void }): JSX.Element {
  const { id, name = id, mimetype = "", size = 0 } = file;
  const readable = mimetype.startsWith("text/") && size <= PREVIEW_BYTES;
  const other = mimetype.startsWith("image/") ? (
    <img src={fileAddress(id)} alt={name} />
  ) : (
    <p class="note">There is no preview for this file. Download it to read it.</p>
  );
  const download = (
    <a class="button" href={fileAddress(id)} download={name}>
      Download
    </a>
  );
  return (
    <Dialog wide title={name} onClose={onClose} footer={download}>
      {readable ? <TextPreview {...file} /> : other}
    </Dialog>
  );
}
