import { z } from "zod";

const text = z.string().trim().min(1);
const serverUrl = z.url({ protocol: /^https?$/, error: "Give an http:// or https:// address." });

const PrivateHost = text
  .toLowerCase()
  .refine(
    (host) => /^(\[[\da-f:.]+\]|[^\s/:@*?#[\]]+)(:\d+)?$/.test(host) && URL.canParse(`http://${host}`),
    'Give one host with no scheme or path, such as wiki.corp.example, 10.0.0.5:8080 or "[fd00::5]".',
  );

const Search = z.discriminatedUnion(
  "provider",
  [
    z.strictObject({ provider: z.enum(["anthropic", "openai", "none"]) }),
    z.strictObject({ provider: z.literal("searxng"), url: serverUrl }),
    z.strictObject({ provider: z.literal("brave"), url: serverUrl.default("https://api.search.brave.com") }),
  ],
  "Give one of anthropic, openai, searxng, brave or none.",
);

/** `web` in tiller.yml. */
export const WebSettings = z.strictObject({
  /** As for a repository. With none, the web is off. */
  channels: z.array(text).default([]),
  privateHosts: z.array(PrivateHost).default([]),
  /** Left out, the vendor of the models searches. */
  search: z
    .preprocess((given) => (typeof given === "string" ? { provider: given } : given), Search)
    .optional(),
});
export type WebSettings = z.infer<typeof WebSettings>;
