import type { Effect } from "../../core/kernel/effect.js";
import { fits, minus, plus, times } from "../../core/kernel/spend.js";
import { parseAnswer } from "../../models/parse-answer.js";
import type { Attempt } from "../../runtime/runner.js";
import { LessonQuery, searchLessonsTool } from "../../tools/search-lessons.js";
import type { JobContext, Memory } from "../context.js";
import { lastTurn } from "./transcript.js";

/** A prompt grows a little with the lessons that only their meaning finds. */
const headroom = 1.25;

/**
 * Makes the embeddings that an attempt's searches for lessons need, within the attempt's own reservation.
 * A prompt's searches are known only once it has been built, so it is built again when their vectors are there.
 */
export async function withEmbeddings(
  context: JobContext,
  effect: Effect,
  prepare: (context: JobContext) => Promise<Attempt>,
): Promise<Attempt> {
  const { memory } = context;
  if (!memory.embedding) return prepare(context);
  const queries = await queriesOfTools(context, effect);
  const noting: Memory = {
    ...memory,
    relevantLessons(task, query, limit) {
      queries.push(query);
      return memory.relevantLessons(task, query, limit);
    },
  };
  const attempt = await prepare({ ...context, memory: noting });
  const embedding = await memory.embedding(context.task, queries);
  if (!embedding) return attempt;

  const { worstCase } = embedding;
  const { call } = attempt;
  return {
    worstCase: plus(times(attempt.worstCase, headroom), worstCase),
    call: call && {
      least: plus(call.least, worstCase),
      meter: { ...call.meter, input: plus(call.meter.input, worstCase) },
    },
    async run(signal, reserved) {
      const cost = await embedding.run(signal);
      const left = minus(reserved, cost);
      const again = await prepare(context);
      const finished = await (fits(again.call?.least ?? again.worstCase, left) ? again : attempt).run(
        signal,
        left,
      );
      return { ...finished, cost: finished.cost && plus(finished.cost, cost) };
    },
  };
}

async function queriesOfTools({ blobs }: JobContext, { loop }: Effect): Promise<string[]> {
  const turn = loop.tools && loop.transcript !== null ? await lastTurn(blobs, loop.transcript) : null;
  return (turn?.from === "model" ? turn.toolCalls : []).flatMap(({ name, input }) => {
    const parsed = name === searchLessonsTool.name ? parseAnswer(input, LessonQuery) : null;
    return parsed?.ok ? [parsed.value.query] : [];
  });
}
