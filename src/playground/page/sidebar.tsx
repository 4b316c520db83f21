import type { JSX } from "preact";
import { APP } from "../slack/shapes.js";
import { useClient } from "./client.js";
import { startExample } from "./examples.js";
import { Avatar, Icon } from "./widgets.js";

export function Sidebar(): JSX.Element {
  const client = useClient();
  const { channels, examples, people, place, user, go } = client;
  const dm = channels.find(({ kind }) => kind === "dm")?.id;
  return (
    <nav class="sidebar" aria-label="Workspace">
      <header>
        <img src="/icon.svg" alt="" />
        <span>
          <strong>Tiller playground</strong>
          <small>A Slack on this machine</small>
        </span>
      </header>
      <div class="places">
        <h2>Channels</h2>
        {channels.map(
          ({ id, kind, name }) =>
            kind !== "dm" && (
              <button
                key={id}
                type="button"
                aria-current={place.channel === id}
                onClick={() => go({ channel: id })}
              >
                <Icon name={kind} />
                <span>{name}</span>
              </button>
            ),
        )}
        <h2>Tiller</h2>
        <button type="button" aria-current={Boolean(place.home)} onClick={() => go({ home: true })}>
          <Icon name="home" />
          <span>App Home</span>
        </button>
        <button
          type="button"
          aria-current={!place.home && place.channel === dm}
          onClick={() => go({ channel: dm })}
        >
          <Avatar user={APP.userId} />
          <span>Direct message</span>
        </button>
        {examples.length > 0 && <h2>Run an example</h2>}
        {examples.map((example) => (
          <button
            key={example.name}
            type="button"
            title={example.title}
            onClick={() => startExample(client, example)}
          >
            <Icon name="play" />
            <span>{example.title}</span>
          </button>
        ))}
      </div>
      {client.playback && (
        <p class="about-playback">
          <strong>Playback is on.</strong> Model answers come from the examples. Rules, checks and tests
          really run.
        </p>
      )}
      <label class="persona">
        <Avatar user={user} />
        <span>
          <small>Acting as</small>
          <select
            aria-label="Acting as"
            value={user}
            onChange={(event) => client.actAs(event.currentTarget.value)}
          >
            {people.map(
              ({ id, name, kind }) =>
                kind !== "bot" && (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ),
            )}
          </select>
        </span>
      </label>
    </nav>
  );
}
