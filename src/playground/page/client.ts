import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Channel, SharedFile } from "../slack/shapes.js";
import type { Act, Outcome, Snapshot } from "../web-protocol.js";

/** What is on screen: a channel with perhaps a thread beside it, or App Home. */
export interface Place {
  channel?: string;
  threadTs?: string;
  home?: boolean;
}

export interface Client extends Snapshot {
  place: Place;
  go: (place: Place) => void;
  /** Shows the outcome's problem, if it has one. */
  act: (act: Act) => Promise<Outcome>;
  actAs: (user: string) => void;
  preview: (file: SharedFile) => void;
  /** The request behind each thread that this page started, by the thread's timestamp. */
  requests: Record<string, string>;
}

export const ClientContext = createContext<Client | undefined>(undefined);

export function useClient(): Client {
  const client = useContext(ClientContext);
  if (!client) throw new Error("There is no client above this component.");
  return client;
}

export const nameOf = ({ people }: Snapshot, id: string): string =>
  people.find((person) => person.id === id)?.name ?? id;

export const titleOf = ({ kind, name }: Channel): string => (kind === "dm" ? "Tiller" : `#${name}`);
