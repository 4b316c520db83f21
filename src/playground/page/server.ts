import { useEffect, useState } from "preact/hooks";
import type { Act, Outcome, Snapshot } from "../web-protocol.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

const addressOf = (path: string, query: Record<string, string>): string =>
  `${path}?${new URLSearchParams({ token, ...query }).toString()}`;

export const fileAddress = (id: string): string => addressOf("/file", { id });

export async function post(user: string, act: Act): Promise<Outcome> {
  try {
    const response = await fetch(addressOf("/act", { user }), { method: "POST", body: JSON.stringify(act) });
    return (await response.json()) as Outcome;
  } catch {
    return { problem: "The playground cannot be reached. Is Tiller still running?" };
  }
}

/** What the person sees, kept up to date. With no one named, it is the requester. */
export function useSnapshot(user: string | undefined): { snapshot?: Snapshot; online: boolean } {
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const [online, setOnline] = useState(true);
  useEffect(() => {
    const source = new EventSource(addressOf("/snapshots", user ? { user } : {}));
    source.addEventListener("error", () => setOnline(false));
    source.addEventListener("message", ({ data }: MessageEvent<string>) => {
      setSnapshot(JSON.parse(data) as Snapshot);
      setOnline(true);
    });
    return () => source.close();
  }, [user]);
  return { snapshot, online };
}
