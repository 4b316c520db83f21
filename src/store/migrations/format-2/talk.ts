import type { Json, Step } from "../step.js";

export const talk: Step = {
  task(task) {
    // Mentions under a questions card used to join the queue only once the card's replies had been read.
    const discussed = task.holds.flatMap(({ subject }: Json) =>
      subject.kind === "questions"
        ? subject.replies.filter((reply: Json) => reply.mentionsTiller && !subject.read.includes(reply.id))
        : [],
    );
    task.unread = [
      ...new Map([...task.mentions, ...discussed].map((message) => [message.id, message])).values(),
    ];
    delete task.mentions;
    task.exchanges =
      task.quickAnswer === null ? [] : [{ question: task.requests.at(-1), answer: task.quickAnswer }];
  },
};
