import type { Channels } from "../channels.js";
import type { People } from "../people.js";
import { messageText } from "./message-text.js";
import type { Names } from "./mrkdwn.js";

/** Past this many, mentions are shown by their label or id. */
const maxLookups = 100;

/**
 * The names that `messageText` needs for these messages; for a command, pass `[{ text }]`. Names are not essential, so they are looked up at low priority, and one that cannot be found is left out.
 */
export async function namesIn(messages: unknown[], people: People, channels: Channels): Promise<Names> {
  const mentioned = new Set<string>();
  const recorder: Names = { get: (id) => void mentioned.add(id) };
  for (const message of messages) messageText(message, recorder);

  const names = new Map<string, string>();
  const lookUp = async (id: string): Promise<void> => {
    if (/^[UW]/.test(id)) {
      const profile = await people.profile(id, { progress: true });
      if (profile.ok) names.set(id, profile.value.name);
    } else if (id.startsWith("S")) {
      const handles = await people.groupHandles({ progress: true });
      if (handles.ok) names.set(id, handles.value.get(id) ?? "");
    } else if (id.startsWith("C")) {
      const channel = await channels.info(id, { progress: true });
      // The bot may know a private channel's name where the thread's readers do not.
      if (channel.ok && channel.value.kind === "public") names.set(id, channel.value.name ?? id);
    }
  };
  await Promise.all([...mentioned].slice(0, maxLookups).map(lookUp));
  return names;
}
