import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { buttonsOf } from "../slack/reading.js";
import { APP, type Channel, isTopLevel, type Message } from "../slack/shapes.js";
import { Blocks, useForm } from "./blocks.js";
import { titleOf, useClient } from "./client.js";
import { Composer } from "./composer.js";
import { ExampleAnswer, Welcome } from "./examples.js";
import { Log } from "./log.js";
import { MessageView } from "./message.js";
import { Avatar, Icon, IconButton } from "./widgets.js";

interface PaneProps {
  channel: Channel;
  onMenu: () => void;
}

function PlaybackLabel(): JSX.Element | null {
  if (!useClient().playback) return null;
  return (
    <span class="playback" title="The model’s answers are stored ones. Everything else really runs.">
      <Icon name="play" /> Playback
    </span>
  );
}

function Home(): JSX.Element {
  const { home, user, act } = useClient();
  const form = useForm("home", home?.blocks ?? []);
  useEffect(() => void act({ type: "openHome" }), [user]);
  return (
    <section class="home" aria-label="App Home">
      {home ? (
        <Blocks blocks={home.blocks} form={form} />
      ) : (
        <p class="note">Tiller has not put anything here yet.</p>
      )}
      {form.confirmation}
    </section>
  );
}

function Beginning({ channel }: { channel: Channel }): JSX.Element {
  return (
    <div class="beginning">
      <h2>{titleOf(channel)}</h2>
      <p>
        {channel.kind === "dm" ? (
          "Only you and Tiller can see this conversation."
        ) : (
          <>
            Start a task with <code>/tiller</code>, or mention <span class="mention">@Tiller</span> in a
            thread.
          </>
        )}{" "}
        Each task lives in its own thread.
      </p>
    </div>
  );
}

/** As in Slack, a plain message in a channel starts nothing, which a newcomer would take for a fault. */
function NotAddressed({ channel, message }: { channel: Channel; message?: Message }): JSX.Element | null {
  const { user, go, act } = useClient();
  const listens = channel.kind !== "dm" && channel.members.includes(APP.userId) && !channel.archived;
  if (!listens || message?.user !== user || message.reply_count || message.text.includes(`<@${APP.userId}>`))
    return null;
  const start = (): void => {
    go({ channel: channel.id, threadTs: message.ts });
    void act({ type: "shortcut", message });
  };
  return (
    <div class="suggestion" role="status">
      <small data-whole>Tiller acts only on /tiller or a mention of @Tiller.</small>
      <button type="button" class="button" onClick={start}>
        Start a task from it
      </button>
    </div>
  );
}

function Conversation({ channel }: { channel: Channel }): JSX.Element {
  const { messages, act } = useClient();
  const shown = messages.filter((message) => message.channel === channel.id && isTopLevel(message));
  const hasTask = messages.some(
    (message) => message.channel === channel.id && message.user === APP.userId && !("visibleTo" in message),
  );
  return (
    <>
      {shown.length === 0 ? (
        <Welcome channel={channel} />
      ) : (
        <Log label="Messages" newest={shown.at(-1)}>
          {hasTask ? <Beginning channel={channel} /> : <Welcome channel={channel} />}
          {shown.map((message) => (
            <MessageView key={message.ts} message={message} />
          ))}
        </Log>
      )}
      <NotAddressed channel={channel} message={shown.at(-1)} />
      {!channel.members.includes(APP.userId) && (
        <div class="suggestion">
          <small>Tiller is not in this channel, so it cannot read or post here.</small>
          <button
            type="button"
            class="button"
            onClick={() => void act({ type: "invite", channel: channel.id })}
          >
            Invite Tiller
          </button>
        </div>
      )}
      {channel.archived ? (
        <p class="suggestion">This channel is archived.</p>
      ) : (
        <Composer channel={channel} />
      )}
    </>
  );
}

export function ChannelPane({ channel, onMenu }: PaneProps): JSX.Element {
  const { place } = useClient();
  const about = channel.shared ? "Shared with another organisation" : `${channel.members.length} members`;
  return (
    <main class="pane">
      <header>
        <IconButton icon="menu" label="Open the sidebar" onClick={onMenu} />
        {channel.kind === "dm" ? <Avatar user={APP.userId} /> : <Icon name={channel.kind} />}
        <h1>{channel.kind === "dm" ? "Tiller" : channel.name}</h1>
        <small>{channel.kind !== "dm" ? about : place.home ? "Home" : "Direct message"}</small>
        <PlaybackLabel />
      </header>
      {place.home ? <Home /> : <Conversation channel={channel} />}
    </main>
  );
}

/** One visitor plays everybody, so a card that waits for someone else offers to become them. */
function OthersTurn({ replies }: { replies: Message[] }): JSX.Element | null {
  const client = useClient();
  const asking = replies.findLast((message) => buttonsOf(message).length > 0)?.text ?? "";
  const asked = client.people.filter(({ id }) => asking.includes(`<@${id}>`));
  const [person] = asked;
  if (!person || asked.some(({ id }) => id === client.user)) return null;
  return (
    <div class="suggestion">
      <small>Tiller is waiting for {person.name}.</small>
      <button type="button" class="button" onClick={() => client.actAs(person.id)}>
        Act as {person.name}
      </button>
    </div>
  );
}

export function ThreadPane({ channel, root, onMenu }: PaneProps & { root: Message }): JSX.Element {
  const { messages, go } = useClient();
  const replies = messages.filter((message) => message.thread_ts === root.ts && message.ts !== root.ts);
  const count = root.reply_count ?? 0;
  return (
    <aside class="pane thread" aria-label="Thread">
      <header>
        <IconButton icon="menu" label="Open the sidebar" onClick={onMenu} />
        <h2>Thread</h2>
        <small>{titleOf(channel)}</small>
        <PlaybackLabel />
        <IconButton icon="close" label="Close the thread" onClick={() => go({ channel: channel.id })} />
      </header>
      <Log label="Replies" newest={replies.at(-1)}>
        <MessageView message={root} inThread />
        {count > 0 && (
          <small class="rule">
            {count} {count === 1 ? "reply" : "replies"}
          </small>
        )}
        {replies.map((message) => (
          <MessageView key={message.ts} message={message} inThread />
        ))}
      </Log>
      <ExampleAnswer root={root} thread={[root, ...replies]} />
      <OthersTurn replies={replies} />
      {!channel.archived && <Composer channel={channel} threadTs={root.ts} />}
    </aside>
  );
}
