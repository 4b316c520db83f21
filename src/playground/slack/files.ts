import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import { z } from "zod";
import { FROM_APP } from "./chat.js";
import { contentArgs, contentOf } from "./chat-methods.js";
import { bearerOf } from "./http.js";
import { encoded, type Method, method, type Parts, visibleChannel, writableChannel } from "./method.js";
import { APP, type Json, keyOf, type StoredFile } from "./shapes.js";
import { newId, type Team } from "./team.js";
import { refuse } from "./validate.js";

export interface Attachment {
  name: string;
  content: string | Uint8Array;
  /** From the name by default. */
  mimetype?: string;
}

const MIMETYPES: Record<string, string> = {
  ".csv": "text/csv",
  ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".webp": "image/webp",
  ".zip": "application/zip",
};
/** Slack documents no limit, and answers more than this with `internal_error`. */
const FILES_AT_ONCE = 14;
const LOGIN_PAGE =
  "<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to Playground</body></html>";

export function storeFile(
  team: Team,
  user: string,
  attachment: Attachment & { id?: string; title?: string },
): StoredFile {
  const { name, id = newId("F"), title = name } = attachment;
  const content = Buffer.from(attachment.content);
  const mimetype =
    attachment.mimetype ??
    MIMETYPES[extname(name).toLowerCase()] ??
    (content.includes(0) ? "application/octet-stream" : "text/plain");
  team.contents.set(id, content.toString("base64"));
  return team.files.set(id, {
    id,
    name,
    title,
    mimetype,
    size: content.length,
    user,
    created: Math.floor(Date.now() / 1000),
  });
}

export function bytesOf(team: Team, id: string): Buffer | undefined {
  const content = team.contents.get(id);
  return content === undefined ? undefined : Buffer.from(content, "base64");
}

/** The second step of an upload: the bytes, raw or as a form's only file. */
export async function receiveUpload(
  { uploads }: Parts,
  id: string,
  type: string,
  body: Buffer<ArrayBuffer>,
  response: ServerResponse,
): Promise<void> {
  const upload = uploads.get(id);
  if (!upload) return void response.writeHead(404).end();
  const [part] = type.startsWith("multipart/")
    ? (await new Response(body, { headers: { "content-type": type } }).formData()).values()
    : [];
  const content = part === undefined ? body : Buffer.from(await new Response(part).arrayBuffer());
  if (content.length !== upload.length)
    return void response.writeHead(400).end("The length is not the one declared");
  upload.content = content;
  response.end(`OK - ${content.length}`);
}

/** Without the token or the scope, Slack answers 200 with its login page. */
export function serveDownload(
  { team, settings }: Parts,
  id: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  if (bearerOf(request) !== settings.botToken || !settings.scopes.includes("files:read")) {
    return void response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(LOGIN_PAGE);
  }
  const file = team.files.get(id);
  if (!file) return void response.writeHead(404).end();
  response
    .writeHead(200, { "content-type": file.mimetype, "content-length": file.size })
    .end(bytesOf(team, id));
}

function sharesOf(team: Team, share: StoredFile["share"]): Json {
  if (!share) return {};
  const { channel, ...message } = share;
  return { [team.channel(channel).kind === "public" ? "public" : "private"]: { [channel]: [message] } };
}

const writing = { scope: "files:write", perMinute: 100 };
const oneFile = z.object({ file: z.string() });
const completion = z.object({
  files: encoded(z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1)),
  channel_id: z.string().optional(),
  thread_ts: z.string().optional(),
  initial_comment: z.string().optional(),
  blocks: contentArgs.shape.blocks,
});

export const fileMethods: Record<string, Method> = {
  "files.getUploadURLExternal": method(
    writing,
    z.object({ filename: z.string().min(1), length: encoded(z.int().min(1)) }),
    (args, { uploads, origin }) => {
      const id = newId("F");
      uploads.set(id, { name: args.filename, length: args.length });
      return { file_id: id, upload_url: `${origin}/upload/${id}` };
    },
  ),

  "files.completeUploadExternal": method(writing, completion, (args, { team, chat, uploads }) => {
    if (args.files.length > FILES_AT_ONCE) return refuse("internal_error");
    const channel = args.channel_id === undefined ? undefined : writableChannel(team, args.channel_id);
    if (channel && "error" in channel) return channel;
    const comment =
      args.blocks && !args.initial_comment
        ? contentOf({ blocks: args.blocks })
        : { text: args.initial_comment ?? "" };
    if ("error" in comment) return comment;
    const received = args.files.flatMap((file) => {
      const upload = uploads.get(file.id);
      return upload?.content ? [{ ...file, name: upload.name, content: upload.content }] : [];
    });
    if (received.length < args.files.length) return refuse("file_not_found");
    for (const { id } of received) uploads.delete(id);
    const files = received.map((file) => storeFile(team, APP.userId, file));
    if (channel)
      chat.post({
        ...FROM_APP,
        ...comment,
        subtype: "file_share",
        channel: channel.id,
        thread_ts: args.thread_ts,
        files,
      });
    return { files: files.map((file) => ({ ...chat.fileOnWire(file), shares: {} })) };
  }),

  "files.info": method({ scope: "files:read", perMinute: 100 }, oneFile, (args, { team, chat }) => {
    const stored = team.files.get(args.file);
    if (!stored) return refuse("file_not_found");
    const { share, ...file } = stored;
    if (share && "error" in visibleChannel(team, share.channel)) return refuse("not_visible");
    return { file: { ...chat.fileOnWire(file), shares: sharesOf(team, share) } };
  }),

  "files.delete": method({ ...writing, perMinute: 50 }, oneFile, (args, { team }) => {
    const file = team.files.get(args.file);
    if (!file) return refuse("file_not_found");
    if (file.user !== APP.userId) return refuse("cant_delete_file");
    team.files.delete(file.id);
    team.contents.delete(file.id);
    const message = file.share && team.messages.get(keyOf(file.share));
    const files = message?.files?.map((each) =>
      each.id === file.id ? { id: file.id, mode: "tombstone" } : each,
    );
    if (message) team.messages.set(keyOf(message), { ...message, files });
    return {};
  }),
};
