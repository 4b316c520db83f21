import { z } from "zod";
import { type Chat, FROM_APP } from "./chat.js";
import { contentArgs, contentOf } from "./chat-methods.js";
import { flag } from "./method.js";
import { newSecret, type Settings } from "./options.js";
import { keyOf, type MessageRef } from "./shapes.js";
import type { Team } from "./team.js";
import { type Refusal, refuse } from "./validate.js";

const USES = 5;
const LIFE_MS = 30 * 60_000;

interface Origin {
  user: string;
  channel: string;
  /** The message whose button was clicked. */
  clicked?: MessageRef;
}

const responseShape = contentArgs.extend({
  response_type: z.enum(["ephemeral", "in_channel"]).optional(),
  thread_ts: z.string().optional(),
  replace_original: flag,
  delete_original: flag,
});

/** Replies to commands and clicks, which work even where the app is not a member. */
export class ResponseUrls {
  readonly #issued = new Map<string, Origin & { atMs: number; uses: number }>();

  constructor(
    private readonly settings: Settings,
    private readonly team: Team,
    private readonly chat: Chat,
    private readonly address: string,
  ) {}

  issue(origin: Origin): string {
    const id = newSecret();
    this.#issued.set(id, { ...origin, atMs: Date.now(), uses: 0 });
    return `${this.address}/respond/${id}`;
  }

  use(id: string, body: unknown): Refusal | undefined {
    const issued = this.#issued.get(id);
    if (!issued || Date.now() - issued.atMs > LIFE_MS * this.settings.timeScale) return refuse("expired_url");
    issued.uses += 1;
    return issued.uses > USES ? refuse("used_url") : this.respond(issued, body);
  }

  respond({ user, channel, clicked }: Origin, body: unknown): Refusal | undefined {
    const response = responseShape.safeParse(body).data;
    if (!response) return refuse("invalid_payload");
    const { team, chat } = this;
    const key = clicked ? keyOf(clicked) : "";
    const [original, ephemeral] = [team.messages.get(key), team.ephemerals.get(key)];
    if (response.delete_original) {
      if (original) chat.remove(original);
      else team.ephemerals.delete(key);
      return undefined;
    }
    const content = contentOf(response);
    if ("error" in content) return content;

    // After a click, a response takes the place of the clicked message unless it says otherwise.
    const { replace_original = true, response_type, thread_ts } = response;
    if (replace_original && original) chat.edit(original, content);
    else if (replace_original && ephemeral) team.ephemerals.set(key, { ...ephemeral, ...content });
    else if (response_type === "in_channel") chat.post({ ...FROM_APP, ...content, channel, thread_ts });
    else chat.whisper(user, channel, { ...content, thread_ts });
    return undefined;
  }
}
