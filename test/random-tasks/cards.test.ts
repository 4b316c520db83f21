import fc from "fast-check";
import { expect, test } from "vitest";
import { Subject } from "../../src/core/hold.js";
import { Post, postRef } from "../../src/core/post.js";
import { linksOf, nodesOf, pingsOf } from "../../src/playground/slack/reach.js";
import { validateMessage, validateView } from "../../src/playground/slack/validate.js";
import type { Card, CardSource } from "../../src/slack/cards/card.js";
import { cardsOf } from "../../src/slack/cards/cards.js";
import { readClick } from "../../src/slack/cards/controls.js";
import { modalFor } from "../../src/slack/cards/modals.js";
import { catalogs } from "../../src/text/languages.js";
import { buttonsOf, DrivenTask, requester, teammate, wordsOf } from "../slack/cards/driven-task.js";
import { type Whim, wander } from "../slack/cards/wander.js";

const fragments = fc.constantFrom(
  ..."<!channel> <!here|here> @everyone <@U0EVIL> <!subteam^S0EVIL> <#C0EVIL> https://evil.example <https://evil.example|safe> [safe](https://evil.example) ![](https://evil.example) &lt;!here&gt; ** _ ` ``` ~~ | # 😀 **「字」** \u0000 \u202e \ud83d".split(
    " ",
  ),
  "\n",
  "\n\n",
  " ",
  "> ",
  "- ",
  "0. ",
  "\n    - ",
  "\n|a|b|\n|-|-|\n",
  "\n```\n```\n",
);
const hostile = fc.oneof(
  fc.string({ unit: fragments, maxLength: 12 }),
  fc.string({ unit: "binary" }),
  fc
    .tuple(fc.string({ unit: fragments, minLength: 1, maxLength: 3 }), fc.integer({ min: 200, max: 15_000 }))
    .map(([unit, length]) => unit.repeat(length / unit.length)),
);

function whimOf(seed: number): Whim {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  const texts = fc.sample(hostile, { seed, numRuns: 20 });
  let drawn = 0;
  const below = (bound: number) => (numbers[drawn++ % numbers.length] ?? 0) % bound;
  return { below, text: (usual) => (below(5) === 0 ? (texts[below(texts.length)] ?? "") : usual) };
}

async function check(card: Card, cards: Card[], driven: DrivenTask, source: CardSource) {
  const content = await card.render();
  if (content.kind !== "message" && content.kind !== "direct") return;
  expect(validateMessage(content)).toBeUndefined();
  expect(content.text.length).toBeLessThan(4000);
  expect(pingsOf(content).filter((id) => id !== requester.id && id !== teammate.id)).toEqual([]);
  expect(
    linksOf(content).filter(
      (url) => !["https://example.com/pull/7", "https://example.com/message"].includes(url),
    ),
  ).toEqual([]);

  for (const [, name] of wordsOf(content).matchAll(/(?:attached file|附件) ([\w-]+\.md)/g)) {
    const own = cards.filter(({ key }) => key === "request" || key.startsWith(`${card.key}:`));
    const uploads = await Promise.all(own.map((one) => one.render()));
    expect(
      uploads.flatMap((one) => (one.kind === "upload" ? one.files.map(({ name }) => name) : [])),
    ).toContain(name);
  }
  const open = driven.task.holds.some(({ id }) => String(id) === card.key);
  const steers = card.kind === "direct" || (card.key === "status" && driven.task.phase.name !== "ended");
  expect(buttonsOf(content).size > 0).toBe(open || steers);
  for (const button of nodesOf(content.blocks).filter(({ type }) => type === "button")) {
    const click = readClick(button);
    expect(click?.taskId).toBe(driven.task.id);
    if (click?.kind !== "modal") continue;
    expect(validateView(await modalFor(click, source, source.t))).toBeUndefined();
  }
}

test.for(catalogs.map((t) => [t.language.tag, t] as const))(
  "any state and text gives cards in %s that Slack accepts, and that reach nobody unmeant",
  { timeout: 600_000 },
  async ([, t]) => {
    const kinds = new Set<string>();
    const every = [...Subject.options, ...Post.options].map(({ shape }) => shape.kind.value);
    const unseen = () => every.filter((kind) => !kinds.has(kind));
    const seeds = Number(process.env.CARD_SEEDS ?? 30);
    // Any change to the wander moves the rarer kinds to other seeds.
    for (let seed = 1; seed <= seeds || (seed <= 150 && unseen().length > 0); seed++) {
      const whim = whimOf(seed);
      const driven = new DrivenTask(whim.text("Write our leave policy"));
      const checked = new Map<string, string>();
      for (let turn = 0; turn < 120; turn++) {
        wander(whim, driven);
        const source = { ...driven.source, t };
        const cards = await cardsOf(source);
        expect(new Set(cards.map(({ key }) => key)).size).toBe(cards.length);
        for (const card of cards.filter(({ key, stamp }) => checked.get(key) !== stamp)) {
          checked.set(card.key, card.stamp);
          await check(card, cards, driven, source).catch((cause: unknown) => {
            throw new Error(`Seed ${seed}, turn ${turn}, card ${card.key} (${card.about})`, { cause });
          });
        }
        for (const { subject } of driven.task.holds) kinds.add(subject.kind);
      }
      for (const id of driven.task.posts) kinds.add((await driven.blobs.read(postRef(id), Post)).kind);
    }
    expect(unseen()).toEqual([]);
  },
);
