import { counted } from "./grammar.js";

/** `name` is the model's, `said` is the vendor's own message, and `setting` is an environment variable. */
interface Model {
  name: string;
}
type Quoted = Model & { said: string };
type WithSetting = Model & { setting: string };
type Timed = Model & { seconds: number };

/** Why a call to a model gave no answer. */
export const models = {
  spendCap: ({ provider }: { provider: string }): string =>
    `The ${provider} account has reached its spend cap or has no credit; raise it there.`,
  keyRejected: ({ name, setting }: WithSetting): string => `${name} rejected the key; check ${setting}.`,
  keyMissing: ({ name, setting }: WithSetting): string => `${name} needs a key; check ${setting}.`,
  denied: ({ name, said, setting }: Quoted & WithSetting): string =>
    `${name} denied access (${said}); check what ${setting} may use.`,
  notFound: ({ name, said, setting }: Quoted & WithSetting): string =>
    `${name} was not found (${said}); check the model's name and ${setting}.`,
  rateLimited: ({ name }: Model): string => `${name} is limiting the rate of requests.`,
  unreachable: ({ name, said, setting }: Quoted & WithSetting): string =>
    `${name} could not be reached (${said}); if this lasts, check ${setting}.`,
  rejected: ({ name, said }: Quoted): string => `${name} rejected the request (${said}).`,
  brokeOff: ({ name, said }: Model & { said: string | null }): string =>
    `${name} broke off before its answer was complete${said === null ? "" : ` (${said})`}.`,
  failing: ({ name, said, status }: Quoted & { status: number }): string =>
    `${name} is overloaded or failing (HTTP ${status}: ${said}).`,
  redirected: ({ name, setting }: WithSetting): string =>
    `${name} answered with a redirect; put the final address in ${setting}.`,
  cutOff: ({ name }: Model): string => `${name} ran out of room before it finished its answer.`,
  refused: ({ name }: Model): string =>
    `${name} refused to answer; reword the request or choose another model.`,
  tooLong: ({ name }: Model): string =>
    `The work does not fit the context window of ${name}, even when shortened; give it a larger window or choose a larger model.`,
  promptCut: ({ name, tokens, provider }: Model & { tokens: number; provider: string }): string =>
    `${name} reads only about ${counted(tokens, "token")} of a prompt and drops the rest, so its answer was not used. ${
      provider === "ollama"
        ? "Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more"
        : "Give its server a window of 32768 tokens or more (in Ollama, OLLAMA_CONTEXT_LENGTH)"
    }, and put that size under models.windows.`,
  tooComplex: ({ name }: Model): string =>
    `${name} found a schema too complex to enforce, so Tiller now gives it as text.`,
  capLowered: ({ name, tokens }: Model & { tokens: number }): string =>
    `${name} cannot write as much as was allowed, so Tiller now asks for at most ${counted(tokens, "token")}.`,
  offSchema: ({ name }: Model): string => `${name} could not keep its answer to the required form.`,
  stopped: ({ name }: Model): string => `The call to ${name} was stopped.`,
  unbuildable: ({ name, said }: Quoted): string => `A request to ${name} could not be built (${said}).`,
  silent: ({ name, seconds }: Timed): string => `${name} sent nothing for ${counted(seconds, "second")}.`,
  slow: ({ name, seconds }: Timed): string => `${name} did not finish within ${counted(seconds, "second")}.`,
  fieldDropped: ({ name, field }: Model & { field: string }): string =>
    `${name} does not accept ${field}, so Tiller now leaves it out.`,
};
