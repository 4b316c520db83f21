import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Message } from "../slack/shapes.js";
import { useClient } from "./client.js";

const NEAR_PX = 80;

/** The end of the log, or the top of its newest message if that is too long to fit. */
function restingPlace(log: HTMLElement): number {
  const end = log.scrollHeight - log.clientHeight;
  const newest = [...log.querySelectorAll("article")].at(-1);
  if (!newest) return end;
  return Math.min(end, log.scrollTop + newest.getBoundingClientRect().top - log.getBoundingClientRect().top);
}

interface Props {
  label: string;
  newest: Message | undefined;
  children: ComponentChildren;
}

/** Follows new messages, unless the reader has scrolled back. What they write themselves is always shown. */
export function Log({ label, newest, children }: Props): JSX.Element {
  const { user } = useClient();
  const log = useRef<HTMLDivElement>(null);
  const last = useRef({ ts: "", restPx: 0, scrolledPx: 0 });
  useLayoutEffect(() => {
    if (!log.current) return;
    const { ts, restPx, scrolledPx } = last.current;
    const arrived = newest !== undefined && newest.ts !== ts;
    // Someone who has read on into a long card follows the next message, but not an update of that card.
    const follows = arrived
      ? scrolledPx > restPx - NEAR_PX || newest.user === user
      : Math.abs(scrolledPx - restPx) < 2;
    const top = restingPlace(log.current);
    if (follows && (arrived || top !== restPx)) log.current.scrollTo({ top });
    last.current = { ts: newest?.ts ?? "", restPx: top, scrolledPx: log.current.scrollTop };
  });
  return (
    <div
      class="log"
      role="log"
      aria-label={label}
      ref={log}
      onScroll={({ currentTarget }) => (last.current.scrolledPx = currentTarget.scrollTop)}
    >
      {children}
    </div>
  );
}
