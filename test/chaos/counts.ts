import type { Card, Click, Records } from "./records.js";
import { jobIn, resultFile } from "./script.js";

/** What any task may spend before someone extends its budget. */
export const budgetUsd = 1;
/** A card rounds its figures to the cent. */
const roundingUsd = 0.005;
/** A schedule takes effect a moment after its approval, and a kill or an outage can stretch that moment. */
const scheduleGraceMs = 30_000;
const dayMs = 86_400_000;

/** What a card says once each button has taken effect. */
const effects: Record<string, string> = {
  "choose:approve": "approved this",
  "choose:accept": "accepted this",
  "choose:acceptAnyway": "accepted this, despite what was not shown",
  "choose:cancel": "cancelled the task",
  "choose:skip": "skipped this",
  "choose:retry": "asked for a retry",
  "choose:continue": "chose to continue",
};
const decision = new RegExp(`^@\\w+ (${Object.values(effects).join("|")})\\.$|^This card is outdated`, "m");
const decisionIn = (text: string) => decision.exec(text)?.[0];

const isRun = (status: string) => status.includes("Scheduled run of");
const isSchedule = (status: string) => status.includes("Schedule approved");

export function tasksIn({ cards }: Records) {
  return cards
    .filter(({ mark }) => mark === "status")
    .map((status) => ({
      id: /· Task (\w+)/.exec(status.text)?.[1] ?? "",
      status,
      scheduled: isRun(status.text),
      state: status.text.split("\n")[1] ?? "",
      cards: cards.filter(({ thread }) => thread === status.thread),
    }));
}

/** A click is applied if its card names it. Every other one needs a refusal of its own. */
function lostClicks({ clicks, cards, refusals }: Records) {
  // A click that came after replies which could not be read is turned back in the thread.
  const turnedBack = cards
    .filter(({ kind }) => kind === "repliesUnread")
    .map(({ thread, text, ts }) => ({ thread, user: /^@(\w+)/.exec(text)?.[1], atMs: Number(ts) * 1000 }));
  const unused = new Set([...refusals, ...turnedBack]);
  const applied = new Set<string>();
  const wasApplied = ({ card, user, action }: Click) => {
    const shown = decisionIn(cards.find(({ ts }) => ts === card)?.text ?? "");
    return shown === `@${user} ${effects[action]}.` && !applied.has(card) && applied.add(card);
  };
  const wasRefused = ({ thread, user, atMs }: Click) => {
    const refusal = [...unused].find((one) => one.thread === thread && one.user === user && one.atMs >= atMs);
    return refusal && unused.delete(refusal);
  };
  return clicks
    .filter((click) => click.acknowledged && !wasApplied(click) && !wasRefused(click))
    .map(({ user, action, card }) => `${user}'s ${action} on ${card}`);
}

/** Kills can cut the reading of a reply short until a person is asked, who may then cancel. */
const showsReplyDropped = ({ kind, text }: Card) =>
  kind === "fault" && text.includes("could not read the replies") && text.includes(effects["choose:cancel"]!);

function lostSayings({ sayings, cards, refusals }: Records) {
  return sayings
    .filter(({ kind, thread, user, text }) => {
      const shows = {
        command: (card: Card) => card.mark === "status" && card.text.includes(text),
        mention: (card: Card) => card.mark === "status" && card.thread === thread,
        reply: (card: Card) =>
          card.thread === thread && (card.text.includes(`✓ ${text} — @${user}`) || showsReplyDropped(card)),
      };
      return (
        !cards.some(shows[kind]) && !refusals.some((one) => one.user === user && one.text.includes(text))
      );
    })
    .map(({ kind, thread, text }) => `the ${kind} "${text}" in ${thread}`);
}

/** A card that showed two decisions, or the losing decision taking effect as well. */
function settledTwice(records: Records) {
  const { cards, updates, bills, deploys } = records;
  const wavering = cards.filter((card) => {
    const texts = [card, ...updates.filter(({ ts }) => ts === card.ts)].map(({ text }) => text);
    return new Set(texts.flatMap((text) => decisionIn(text) ?? [])).size > 1;
  });
  const overruled = tasksIn(records).flatMap(({ id, cards }) =>
    cards.filter(({ kind, text }) => {
      const shown = decisionIn(text) ?? "";
      if (text.includes("Budget that Approve grants") && shown.includes(effects["choose:cancel"]!))
        return bills.some(({ task, role }) => task === id && !role.startsWith("navigator"));
      const first = kind === "action" && !text.includes("The last try");
      return first && shown.includes(effects["choose:skip"]!) && deploys.includes(id);
    }),
  );
  return [...wavering, ...overruled].map(({ ts }) => `the card ${ts}`);
}

function repeatedActions({ deploys }: Records) {
  return deploys.filter((task, at) => deploys.indexOf(task) < at).map((task) => `a second run for ${task}`);
}

/** The help desk's comments against the cards: one at most, approved, and reported as it was. */
function wrongCalls(records: Records) {
  const tasks = tasksIn(records);
  const strays = records.comments.filter((task) => !tasks.some(({ id }) => id === task));
  const wrong = tasks.flatMap(({ id, cards }) => {
    const made = records.comments.filter((task) => task === id).length;
    const showing = (kind: string, words: string) =>
      cards.filter((card) => card.kind === kind && card.text.includes(words)).length;
    const [sure, unknown] = [showing("called", "was made"), showing("called", "It is unknown")];
    const fits = made <= Math.min(1, showing("call", "approved this"), sure + unknown) && sure <= made;
    return fits ? [] : [`${id} made ${made}, and reported ${sure} as made and ${unknown} as unknown`];
  });
  return [...wrong, ...strays.map((task) => `${task} has no thread`)];
}

/** Each schedule is due once in a chaos run, which lasts until that time has passed. */
function wrongRuns({ cards, updates }: Records) {
  const statuses = cards.filter(({ mark }) => mark === "status");
  return statuses.flatMap(({ ts, text }) => {
    const { name, daily } = jobIn(text) ?? {};
    if (!daily || isRun(text)) return [];
    const runs = statuses.filter((other) => isRun(other.text) && jobIn(other.text)?.name === name);
    const askedAtMs = Number(ts) * 1000;
    const midnightMs = askedAtMs - (askedAtMs % dayMs);
    const dueMs = [-1, 0, 1]
      .map((day) => midnightMs + day * dayMs + Date.parse(`1970-01-01T${daily}Z`))
      .find((atMs) => Math.abs(atMs - askedAtMs) <= dayMs / 2)!;
    const approvedAtMs = updates.find((one) => one.ts === ts && isSchedule(one.text))?.atMs ?? Infinity;
    const [least, most] = [Number(approvedAtMs < dueMs - scheduleGraceMs), Number(isSchedule(text))];
    return runs.length >= least && runs.length <= most ? [] : [`${name} ran ${runs.length} times`];
  });
}

function duplicates({ cards }: Records) {
  const identities = cards.map(({ thread, mark, text, files }) =>
    // A second status card for a command opens a thread of its own.
    mark === "status"
      ? `the status of ${isRun(text) ? "the run of " : ""}${jobIn(text)?.name}`
      : `${mark ?? JSON.stringify(files)} in ${thread}`,
  );
  return identities.filter((identity, at) => identities.indexOf(identity) < at);
}

/** At each call, the vendor's bill so far against what people had granted by then. */
function passedBudgets(records: Records) {
  return tasksIn(records).flatMap(({ id, cards }) => {
    const grants = cards
      .filter(({ text }) => decisionIn(text)?.includes(effects["choose:continue"]!))
      .map(({ ts, text }) => ({
        usd: Number(/Budget once extended: \$([\d.]+)/.exec(text)?.[1]) + roundingUsd,
        atMs:
          records.clicks.find(({ card, action }) => card === ts && action === "choose:continue")?.atMs ??
          Infinity,
      }));
    let billed = 0;
    for (const { usd, atMs } of records.bills.filter(({ task }) => task === id)) {
      billed += usd;
      const granted = Math.max(budgetUsd, ...grants.filter((one) => one.atMs <= atMs).map((one) => one.usd));
      if (!(billed <= granted)) return [`${id} was billed $${billed} of $${granted}`];
    }
    return [];
  });
}

/** An ended task shows its ending, has no button left, and if accepted has delivered its own result. */
function unended(records: Records) {
  const tasks = tasksIn(records);
  const open = tasks.filter(({ id, state, cards }) => {
    const delivered = cards.some(({ files }) =>
      files.some(
        ({ name, content }) => (name === resultFile || name.endsWith(".patch")) && content.includes(id),
      ),
    );
    const ended = state === "Cancelled" || isSchedule(state) || (state === "Accepted" && delivered);
    return !ended || cards.some(({ buttons }) => buttons.length > 0);
  });
  const unseen = new Set(
    records.bills.map(({ task }) => task).filter((task) => !tasks.some(({ id }) => id === task)),
  );
  return [
    ...open.map(({ id, state, cards }) => `${id}: ${state}, after ${JSON.stringify(cards.at(-1)?.text)}`),
    ...[...unseen].map((id) => `${id}: no thread`),
  ];
}

export type Counts = ReturnType<typeof count>;

/** Each list must be empty once the run has settled. */
export function count(records: Records) {
  return {
    "acknowledged inputs neither applied nor refused": [...lostSayings(records), ...lostClicks(records)],
    "holds settled twice": settledTwice(records),
    "repeated actions": repeatedActions(records),
    "outside calls repeated, unapproved or misreported": wrongCalls(records),
    "scheduled runs missed or repeated": wrongRuns(records),
    "duplicate cards or uploads": duplicates(records),
    "budgets passed": passedBudgets(records),
    "tasks not ended": unended(records),
  };
}
