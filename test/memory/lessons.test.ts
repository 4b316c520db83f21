import { describe, expect, it } from "vitest";
import { say } from "../../src/text/sentence.js";
import { nothing } from "../../src/core/kernel/spend.js";
import type { Channel } from "../../src/core/thread/channel.js";
import { addLessons } from "../../src/memory/lessons.js";
import { note } from "../../src/memory/notes.js";
import { LessonSettings } from "../../src/memory/settings.js";
import { searchWords, termsOf } from "../../src/memory/word-search.js";
import { answer, channel, numbers, question, requester } from "../core/samples.js";
import { accept, approve, cancel, openWorld, reject } from "./world.js";

type World = Awaited<ReturnType<typeof openWorld>>;

const reason = "Contractors are not covered by the leave policy";
const lesson = `A plan was rejected in "Leave rules": ${reason}`;
const other: Channel = { id: "C2", name: "other", shared: false };

const teach = async (world: World, text = reason) =>
  (await world.start({ title: "Leave rules" })).finish(reject(text), cancel);
async function ask(world: World, query: string, from = channel) {
  const task = await (await world.start({ channel: from })).get();
  await (await world.memory.embedding?.(task, [query]))?.run(new AbortController().signal);
  return world.memory.relevantLessons(task, query, 3);
}
const texts = async ({ memory }: World) => (await memory.lessons("C1", 1000)).map(({ text }) => say(text));

describe("making lessons", () => {
  it("keeps answers and reasons when the task ends, and no assumption", async () => {
    const world = await openWorld();
    const questions = [question("Does a half day count?"), question("Is it urgent?")];
    const task = await world.start({
      result: ({ job }, { questionRounds }) =>
        job.kind === "intake" && questionRounds === 0
          ? answer("intake", { decision: { kind: "questions", questions } })
          : undefined,
    });
    const holdId = (await task.get()).holds[0]!.id;
    await task.send({ type: "suggestionPicked", holdId, question: 0, suggestion: 1, by: requester });
    await task.finish({ name: "assume" }, approve, {
      name: "sendBack",
      stage: 0,
      reason: "Name the approver",
    });
    expect(await texts(world)).toEqual([]);

    await task.finish(approve, { name: "requestChanges", reason: "Add a table" }, accept);
    expect(await texts(world)).toEqual([
      'A change was asked for in "A policy": Add a table',
      'Work was sent back in "A policy": Name the approver',
      'Decided in "A policy": Does a half day count? → No',
    ]);
  });

  it("takes the list items of a reflect stage, up to a bound", async () => {
    const world = await openWorld();
    const text = () =>
      `# Lessons\n\nProse.\n\n\`\`\`\n- code\n\`\`\`\n\n${numbers(30)
        .map((n) => `- Lesson\n  ${n}`)
        .join("\n")}`;
    await (await world.start({ stages: ["reflect"], text })).finish(approve, accept);
    expect((await texts(world)).toReversed()).toEqual(
      numbers(10).map((n) => `Learnt in "A policy": Lesson ${n}`),
    );
  });

  it("keeps the newest 20 of a task and the newest 300 of a channel", async () => {
    const world = await openWorld();
    const task = await (await world.start()).get();
    for (const t of numbers(16)) {
      const notes = numbers(25).map((n) => ({ ...note("answer", `${t}/${n}`), atMs: t }));
      await world.store.commit(await addLessons(world.store, { ...task, id: `other-${t}` }, notes));
    }
    const kept = (await texts(world)).map((text) => text.split(": ")[1]);
    expect([kept.length, kept[0], kept.at(-1)]).toEqual([300, "16/25", "2/6"]);
  });

  it("keeps a repeated lesson once, and never learns a deleted one again", async () => {
    const world = await openWorld();
    await teach(world);
    await teach(world, `${reason.toUpperCase()}.`);
    expect(await texts(world)).toEqual([lesson]);

    const { id } = (await world.memory.lessons("C1", 1))[0]!;
    expect(await world.memory.deleteLesson("C2", id)).toBe(false);
    expect(await world.memory.deleteLesson("C1", id)).toBe(true);
    expect(await world.memory.deleteLesson("C1", id)).toBe(false);
    await teach(world);
    expect(await texts(world)).toEqual([]);
  });
});

describe("finding lessons", () => {
  it("gives them to other tasks of the channel only, and only when they bear on the query", async () => {
    const world = await openWorld();
    const teacher = await teach(world);
    expect(await ask(world, "Write the policy for a contractor and their holidays")).toEqual([lesson]);
    expect(await ask(world, "The plan was rejected, and the cache is not evicted by the server")).toEqual([]);
    expect(await ask(world, reason, other)).toEqual([]);
    expect(await world.memory.relevantLessons(await teacher.get(), reason, 3)).toEqual([]);
  });

  it.each([
    ["请假超过三天需要总监审批", "写一份请假审批制度", "实现一个带过期时间的缓存模块"],
    [
      "三日を超える休暇は部長の承認が必要です",
      "休暇の承認ルールを書いてください",
      "キャッシュを実装してください",
    ],
    ["사흘이 넘는 휴가는 이사의 승인이 필요합니다", "휴가 승인 규정을 작성", "캐시 모듈을 구현"],
    [
      "Отпуск дольше трёх дней согласует директор",
      "Правила согласования отпусков",
      "Это модуль для кэша и он не нужен",
    ],
    ["การลาพักร้อนต้องได้รับอนุมัติจากผู้อำนวยการ", "เขียนนโยบายอนุมัติลาพักร้อน", "สร้างระบบฐานข้อมูล"],
    [
      "Der Urlaub wird von der Leitung genehmigt",
      "Genehmigung von Urlaub",
      "Der Cache wird von der App geleert",
    ],
  ])("searches %s", (text, related, unrelated) => {
    const lessons = [{ id: "found", terms: termsOf(text) }];
    expect(searchWords(lessons, related)).toEqual(["found"]);
    expect(searchWords(lessons, unrelated)).toEqual([]);
  });

  it.each([
    ["a public channel by id", "C1", async () => true, other, [lesson]],
    ["a public channel by name", "#general", async () => true, other, [lesson]],
    ["a channel that is not named", "#random", async () => true, other, []],
    ["a private channel", "C1", async () => false, other, []],
    ["a channel that cannot be looked up", "C1", () => Promise.reject(new Error("Down")), other, []],
    ["into a channel with another organisation", "C1", async () => true, { ...other, shared: true }, []],
  ])("sharing %s", async (_, entry, isPublic, from, expected) => {
    const world = await openWorld({ settings: LessonSettings.parse({ share: [entry] }), isPublic });
    await teach(world);
    expect(await ask(world, reason, from)).toEqual(expected);
  });

  it("refuses a shared channel that is neither an id nor a #name", () => {
    expect(LessonSettings.safeParse({ share: ["general"] }).error?.message).toContain("#general");
  });

  it("also goes by meaning, embeds a lesson once, and goes by words when the embedder fails", async () => {
    const embedded: string[] = [];
    const embed = async (batch: string[]) => {
      if (batch.includes("contractors")) return { ok: false as const, reason: "Down.", cost: nothing };
      embedded.push(...batch);
      const vectors = batch.map((text) => (/leave|vacation/.test(text) ? [2, 0.2] : [0.2, 2]));
      return { ok: true as const, vectors, cost: nothing };
    };
    const world = await openWorld({ embedder: { name: "test:embed", embed, worstCase: () => nothing } });
    await teach(world);
    expect(await ask(world, "vacation")).toEqual([lesson]);
    expect(await ask(world, "databases")).toEqual([]);
    expect(embedded.filter((text) => text.includes(reason))).toHaveLength(1);
    expect(await ask(world, "contractors")).toEqual([lesson]);
  });
});
