import { type JSX, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { textOf } from "../slack/reading.js";
import { APP, type Message, type SharedFile } from "../slack/shapes.js";
import type { Act, Outcome, Snapshot } from "../web-protocol.js";
import { useAddress } from "./address.js";
import { type Client, ClientContext, nameOf, type Place } from "./client.js";
import { FilePreview } from "./files.js";
import { Modal } from "./modal.js";
import { ChannelPane, ThreadPane } from "./panes.js";
import { post, useSnapshot } from "./server.js";
import { Sidebar } from "./sidebar.js";

const PROBLEM_MS = 7000;

/** Something sent at the top level, whose thread opens once Tiller writes there. */
interface Awaited {
  channel: string;
  ts: string;
  text: string;
}

function answers(message: Message, { channel, ts, text }: Awaited): boolean {
  if (message.user !== APP.userId || message.channel !== channel || "visibleTo" in message) return false;
  // A command for an example with attachments is sent as a mention, and so is answered in its own thread.
  return message.thread_ts === ts || (text.startsWith("/") && (message.thread_ts ?? message.ts) > ts);
}

/** A private reply answers what the visitor has just done, so it is scrolled to, or told if its pane is closed. */
function usePrivateReplies(snapshot: Snapshot | undefined, tell: (text: string) => void): void {
  const before = useRef(snapshot);
  useEffect(() => {
    const known = before.current;
    before.current = snapshot;
    if (!snapshot || known?.user !== snapshot.user) return;
    const reply = snapshot.messages.findLast((message) => "visibleTo" in message);
    if (!reply || known.messages.some(({ ts }) => ts === reply.ts)) return;
    const shown = document.querySelector<HTMLElement>(`article[data-ts="${reply.ts}"]`);
    if (shown?.offsetParent) shown.scrollIntoView({ block: "nearest" });
    else tell(textOf(reply).replace(/@(\w+)/g, (_whole, id: string) => `@${nameOf(snapshot, id)}`));
  }, [snapshot]);
}

function Playground(): JSX.Element | null {
  const [{ user, ...place }, navigate] = useAddress();
  const { snapshot, online } = useSnapshot(user);
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [awaited, setAwaited] = useState<Awaited>();
  const [requests, setRequests] = useState<Client["requests"]>({});
  const [problem, setProblem] = useState<{ text: string }>();
  const [previewed, preview] = useState<SharedFile>();

  function go(next: Place): void {
    navigate({ ...next, user });
    setAwaited(undefined);
    setDrawerOpen(false);
  }

  useEffect(() => {
    const answer = awaited && snapshot?.messages.find((message) => answers(message, awaited));
    if (!answer) return;
    const threadTs = answer.thread_ts ?? answer.ts;
    setRequests((known) => ({ ...known, [threadTs]: awaited.text }));
    go({ channel: answer.channel, threadTs });
  }, [snapshot, awaited]);

  useEffect(() => {
    const timer = setTimeout(() => setProblem(undefined), PROBLEM_MS);
    return () => clearTimeout(timer);
  }, [problem]);

  usePrivateReplies(snapshot, (text) => setProblem({ text }));

  const rooms = snapshot?.channels.filter(({ kind }) => kind !== "dm");
  const dm = snapshot?.channels.find(({ kind }) => kind === "dm");
  const channel =
    (place.home ? dm : snapshot?.channels.find(({ id }) => id === place.channel)) ?? rooms?.[0] ?? dm;
  if (!snapshot || !channel) return online ? null : <p class="offline">The playground cannot be reached.</p>;

  const act = async (done: Act): Promise<Outcome> => {
    setProblem(undefined);
    const outcome = await post(user ?? snapshot.user, done);
    if (outcome.problem) setProblem({ text: outcome.problem });
    if (done.type === "send" && !done.threadTs && outcome.ts)
      setAwaited({ channel: done.channel, ts: outcome.ts, text: done.text });
    return outcome;
  };
  const root = snapshot.messages.find(
    (message) => message.channel === channel.id && message.ts === place.threadTs,
  );
  const client: Client = {
    ...snapshot,
    place: { ...place, channel: channel.id },
    go,
    act,
    actAs: (id) => navigate({ ...place, user: id }),
    preview,
    requests,
  };

  return (
    <ClientContext.Provider value={client}>
      {!online && (
        <p class="offline" role="status">
          Tiller has stopped. Start it again and this page carries on. If it prints a new address, open that.
        </p>
      )}
      <div class="client" data-thread={Boolean(root)} data-drawer={drawerOpen}>
        <Sidebar />
        <button
          type="button"
          class="scrim"
          aria-label="Close the sidebar"
          onClick={() => setDrawerOpen(false)}
        />
        <ChannelPane key={channel.id} channel={channel} onMenu={() => setDrawerOpen(true)} />
        {root && (
          <ThreadPane key={root.ts} channel={channel} root={root} onMenu={() => setDrawerOpen(true)} />
        )}
      </div>
      {snapshot.modals.map((view) => (
        <Modal key={view.id} view={view} />
      ))}
      {previewed && <FilePreview file={previewed} onClose={() => preview(undefined)} />}
      {problem && (
        <p class="toast" role="alert">
          {problem.text}
        </p>
      )}
    </ClientContext.Provider>
  );
}

render(<Playground />, document.body);
