import type { CallOptions, Outcome, SlackApi } from "../api.js";
import type { File } from "../cards/card.js";

const timeoutMs = 120_000;

/** Hands a file to Slack and gives its id. Nobody sees it until it is shared, so a repeat does no harm. */
export async function stageFile(api: SlackApi, file: File, options: CallOptions): Promise<Outcome<string>> {
  // Slack refuses a file of no bytes.
  const bytes = file.bytes.length > 0 ? file.bytes : Buffer.from("\n");
  const ticket = await api.call(
    "files.getUploadURLExternal",
    { filename: file.name, length: bytes.length },
    options,
  );
  if (!ticket.ok) return ticket;
  const { file_id: id, upload_url: address = "" } = ticket.value;
  const url = URL.parse(address);
  const authorization = url && api.authorizationFor(url);
  if (!id || !url || !authorization) return { ok: false, kind: "refused", error: "unknown_upload_host" };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization, "content-type": "application/octet-stream" },
      body: new Uint8Array(bytes),
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel();
    if (response.ok) return { ok: true, value: id };
    const passing = response.status === 429 || response.status >= 500;
    return passing
      ? { ok: false, kind: "unknown", cause: `HTTP ${response.status}` }
      : { ok: false, kind: "refused", error: `http_${response.status}` };
  } catch {
    return { ok: false, kind: "unknown", cause: "the upload was cut off" };
  }
}
