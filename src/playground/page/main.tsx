import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { APP, type Message, type SharedFile } from "../slack/shapes.js";
import type { Act, Outcome } from "../web-protocol.js";
import { type Client, ClientContext, type Place } from "./client.js";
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
  return text.startsWith("/") ? (message.thread_ts ?? message.ts) > ts : message.thread_ts === ts;
}

function Playground(): JSX.Element | null {
  const [user, setUser] = useState<string>();
  const { snapshot, online } = useSnapshot(user);
  const [place, setPlace] = useState<Place>({});
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [awaited, setAwaited] = useState<Awaited>();
  const [requests, setRequests] = useState<Client["requests"]>({});
  const [problem, setProblem] = useState<{ text: string }>();
  const [previewed, preview] = useState<SharedFile>();

  function go(next: Place): void {
    setPlace(next);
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

  const rooms = snapshot?.channels.filter(({ kind }) => kind !== "dm");
  const dm = snapshot?.channels.find(({ kind }) => kind === "dm");
  const channel =
    (place.home ? dm : snapshot?.channels.find(({ id }) => id === place.channel)) ?? rooms?.[0] ?? dm;
  if (!snapshot || !channel) return online ? null : <p class="offline">The playground cannot be reached.</p>;

  const act = async (done: Act): Promise<Outcome> => {
    const outcome = await post(user ?? snapshot.user, done);
    setProblem(outcome.problem ? { text: outcome.problem } : undefined);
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
    actAs: setUser,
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
