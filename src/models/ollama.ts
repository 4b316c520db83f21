import { z } from "zod";
import type { Target, Wire } from "./protocol.js";

const Loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

/** The window with which Ollama has loaded a model, which no request can set. Null if it does not say. */
export async function loadedWindow({ endpoint, id }: Target, wire: Wire): Promise<number | null> {
  try {
    const response = await wire.fetch(endpoint.baseUrl.replace(/(\/v1)?\/?$/, "/api/ps"), {
      signal: wire.signal,
      headers: endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : {},
    });
    const { models } = Loaded.parse(await response.json());
    return models.find(({ name }) => name === id || name === `${id}:latest`)?.context_length || null;
  } catch {
    // The answer has been paid for, and its counts can still show a cut.
    return null;
  }
}
