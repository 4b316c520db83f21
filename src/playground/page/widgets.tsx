import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { APP } from "../slack/shapes.js";
import { nameOf, useClient } from "./client.js";

const ICONS = {
  attach: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 100 6 3 3 0 000-6z",
  file: "M7 3h7l5 5v13H7zM14 3v5h5M10 13h6M10 17h6",
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M5 11a1 1 0 100 2 1 1 0 000-2zM12 11a1 1 0 100 2 1 1 0 000-2zM19 11a1 1 0 100 2 1 1 0 000-2z",
  play: "M8 5l11 7-11 7z",
  private: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  public: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  send: "M4 4l17 8-17 8 3-8zM7 12h7",
  thread: "M4 5h16v11H10l-4 4v-4H4z",
};
type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function IconButton({
  icon,
  label,
  onClick,
}: {
  icon: IconName;
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      data-icon={icon}
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Avatar({ user }: { user: string }): JSX.Element {
  const client = useClient();
  if (user === APP.userId) return <img class="avatar" src="/icon.svg" alt="" />;
  const index = client.people.findIndex(({ id }) => id === user);
  return (
    <span class="avatar" data-tone={index % 5} aria-hidden="true">
      {index < 0 ? "" : nameOf(client, user)[0]}
    </span>
  );
}

export interface MenuItem {
  label: string;
  danger?: boolean;
  run: () => void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }): JSX.Element {
  const [opens, setOpens] = useState<{ up: boolean; right: boolean }>();
  const anchor = useRef<HTMLDivElement>(null);

  function toggle(): void {
    const { top = 0, left = 0 } = anchor.current?.getBoundingClientRect() ?? {};
    const paneLeft = anchor.current?.closest(".pane, dialog")?.getBoundingClientRect().left ?? 0;
    setOpens(opens ? undefined : { up: top > innerHeight / 2, right: left - paneLeft < 220 });
  }

  return (
    <div
      class="menu"
      ref={anchor}
      onKeyDown={({ key }) => key === "Escape" && setOpens(undefined)}
      onFocusOut={({ relatedTarget }) =>
        anchor.current?.contains(relatedTarget as Node | null) || setOpens(undefined)
      }
    >
      <button
        type="button"
        class="icon-button"
        aria-label={label}
        aria-expanded={Boolean(opens)}
        onClick={toggle}
      >
        <Icon name="more" />
      </button>
      {opens && (
        <div
          class="popup"
          data-up={opens.up}
          data-right={opens.right}
          onMouseDown={(event) => event.preventDefault()}
          onClick={toggle}
        >
          {items.map((item) => (
            <button key={item.label} type="button" data-danger={item.danger} onClick={item.run}>
              {item.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  footer: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ title, wide, onClose, footer, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current
      ?.querySelector<HTMLElement>(
        ".dialog-body :is(textarea, input, select), .dialog-body:not(:has(textarea, input, select))",
      )
      ?.focus();
  }, []);
  function cancel(event: Event): void {
    event.preventDefault();
    onClose();
  }
  return (
    <dialog ref={dialog} aria-label={title} data-wide={wide} onCancel={cancel}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <div class="dialog-body" tabIndex={-1}>
        {children}
      </div>
      <footer>{footer}</footer>
    </dialog>
  );
}
