import { isDeepStrictEqual } from "node:util";
import { grantedRepositories } from "../core/intake/repositories.js";
import type { Answers } from "../core/jobs.js";
import { hasWeb } from "../core/plan/web-access.js";
import { Attachment, Material, type Unreadable } from "../core/thread/material.js";
import { readText } from "../store/read-blobs.js";
import { pageFileName, pageSource, storeSource } from "../store/sources.js";
import { sentence } from "../text/sentence.js";
import { addressesIn } from "../web/addresses.js";
import { isLinkInto } from "../workspace/git/locate.js";
import type { JobContext } from "./context.js";

/** Of a thread with more, the request's and the newest are read. A role with the web can fetch the others. */
const maxPastedPages = 8;
const off = sentence("connections.webOff");

/** Behind a sign-in, and read by other means: a Slack message, and a pull request, commit or run on GitHub. */
const readElsewhere = /\/archives\/[CDG][A-Z\d]+\/p\d+|^https:\/\/[\w.-]+\.slack\.com\//;
const onGitHub = /^https?:\/\/[^/]+\/[\w.-]+\/[\w.-]+\/(pull|tree|commit|actions)\//;
/** Slack makes a link of any word that could be a host, such as setup.py. A role can fetch one that was meant. */
const bareWord = /^http:\/\/[^/:]+\/$/;

/** What a request quotes, such as a link's preview or a forwarded message, is not its author's own. */
async function requestedLinks({ task, blobs }: JobContext): Promise<string[]> {
  const requests = await Promise.all(task.requests.map((ref) => readText(blobs, ref)));
  // A scheduled run's request quotes the one that its schedule was made from.
  const own = requests.map((text, i) => (task.run && i === 0 ? text.replaceAll(/^> /gm, "") : text));
  return own.toReversed().flatMap((text) => addressesIn(text.replaceAll(/^>.*/gm, "")));
}

/** The addresses in the task's requests, which a slash command leaves out of the thread, and then the thread's, newest first. */
export async function membersLinks(context: JobContext, { links }: Material): Promise<string[]> {
  return [...new Set([...(await requestedLinks(context)), ...links.toReversed()])];
}

/**
 * Adds the pages that members linked to, as if each had been attached. A page is asked for once in a
 * task. Where the web is off, the request's own links are reported as unread, with the setting.
 */
export async function withPastedPages(
  context: JobContext,
  read: Answers["read"],
  signal: AbortSignal,
): Promise<Answers["read"]> {
  const { task, blobs, policy } = context;
  const isOn = hasWeb(read.channel, policy);
  const material = await blobs.read(read.material, Material);
  const earlier = task.material && (await blobs.read(task.material.ref, Material));
  const hasGitHub = Object.values(policy.repositories).some(({ opensPullRequests }) => opensPullRequests);
  const links = (await membersLinks(context, isOn ? material : { ...material, links: [] }))
    .filter((address) => !readElsewhere.test(address) && !bareWord.test(address))
    .filter((address) => !(hasGitHub && onGitHub.test(address)) && !isRepositoryFile(context, address))
    .filter((address, i) => i < maxPastedPages || pageIn(earlier, address));
  if (links.length === 0) return read;
  const pages = await Promise.all(
    links.map(async (address) =>
      isOn
        ? (pageIn(earlier, address) ?? (await readLink(context, address, signal)))
        : { name: address, reason: off },
    ),
  );
  const attachments = [...material.attachments, ...pages.filter((page) => "original" in page)];
  const unreadable = [...material.unreadable, ...pages.filter((page) => "reason" in page)];
  return { ...read, material: blobs.add({ ...material, attachments, unreadable }), unreadable };
}

function isRepositoryFile({ task, policy, workspaces }: JobContext, address: string): boolean {
  const link = new URL(address);
  const isInto = (repository: string): boolean => isLinkInto(workspaces.github(repository), link);
  return link.pathname.split("/")[3] === "blob" && grantedRepositories(task, policy).some(isInto);
}

function pageIn(earlier: Material | null, address: string): Attachment | Unreadable | undefined {
  const wasOff = ({ reason }: Unreadable): boolean => isDeepStrictEqual(reason, off);
  return (
    earlier?.attachments.find(({ page }) => page?.name === address) ??
    earlier?.unreadable.find((link) => link.name === address && !wasOff(link))
  );
}

async function readLink(
  { web, blobs }: JobContext,
  address: string,
  signal: AbortSignal,
): Promise<Attachment | Unreadable> {
  const read = await web.read(address, signal);
  if (!read.ok) return { name: address, reason: read.reason };
  const source = pageSource(address, read);
  const page = storeSource(blobs, source, Date.now());
  return Attachment.parse({
    name: pageFileName(address),
    sizeBytes: Buffer.byteLength(source.text ?? ""),
    mediaType: "text/plain",
    original: page.text,
    text: page.text,
    page,
  });
}
