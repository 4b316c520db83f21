import { loadExamples, startPlayback } from "../playground/playback.js";
import { packaged } from "./package-files.js";

export async function playback({ port }: { port: number }): Promise<void> {
  const examples = loadExamples(packaged("examples"));
  const { url } = await startPlayback({ port, examples });
  console.log(`Playback of ${examples.map(({ name }) => name).join(", ")} is at ${url}. It takes any key.

  ANTHROPIC_BASE_URL=${url}
  OPENAI_BASE_URL=${url}/v1`);
}
