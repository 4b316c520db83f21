import { SetupError } from "../../core/setup-error.js";
import { loadExamples, startPlayback } from "../../playground/playback.js";
import { packaged } from "../../settings/package-files.js";

export async function playback({ port }: { port: number }): Promise<void> {
  const examples = loadExamples(packaged("examples"));
  const { url } = await startPlayback({ port, examples }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new SetupError(`Playback cannot listen on port ${port} (${code}): give a free one with --port.`);
  });
  console.log(`Playback of ${examples.map(({ name }) => name).join(", ")} is at ${url}. It takes any key.

  ANTHROPIC_BASE_URL=${url}
  OPENAI_BASE_URL=${url}/v1`);
}
