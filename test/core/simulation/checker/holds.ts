import type { Hold } from "../../../../src/core/hold.js";
import type { Person } from "../../../../src/core/kernel/person.js";
import { type Check, changesOutside, demand, isLive, type Sighting } from "./sighting.js";

/** Rule 2: a hold is settled once, by someone who may, for the version that they saw. */
export function checkHolds(firstRequester: string): Check {
  let requester = firstRequester;
  const closed = new Set<number>();
  const decides = (by: Person) => by.standing === "member" && (by.approver || by.id === requester);

  function maySettle(by: Person, { subject }: Hold, choice: string): boolean {
    if (subject.kind !== "action" || subject.action.command === null) return decides(by);
    const named = by.standing === "member" && by.actions.includes(subject.action.name);
    return named || (choice !== "approve" && decides(by));
  }

  function checkPerson({ event, before, ...sighting }: Sighting) {
    const click = sighting.click ?? sighting.heldClick;
    if (!("by" in event)) return;
    demand(2, event.by.standing === "member", "an outsider was heard");
    if (event.type === "said" || event.type === "suggestionPicked") return;
    if (event.type !== "holdSettled") {
      demand(2, decides(event.by), `a bystander's "${event.type}" was obeyed`);
      if (event.type === "handedOver") requester = event.to.id;
      return;
    }
    demand(2, click && !closed.has(event.holdId), "a hold that was not open was settled");
    const { hold, choice } = click;
    demand(2, hold.choices.includes(choice.name), "a choice that was not offered was taken");
    demand(2, maySettle(event.by, hold, choice.name), "a hold was settled by someone who may not");
    const now = before.holds.find(({ id }) => id === hold.id)?.subject;
    const same = now?.kind === "questions" || JSON.stringify(now) === JSON.stringify(hold.subject);
    demand(2, same, "a hold changed after it was shown");
  }

  function checkOutdated({ before, after }: Sighting) {
    const talk = ["read", "digest", "mention", "replies", "answer"];
    for (const { id, subject } of after.holds) {
      const stays =
        subject.kind === "greenGate" || (subject.kind === "fault" && talk.includes(subject.job.kind));
      demand(2, stays || id >= before.nextId, `a ${subject.kind} hold outlived a change of course`);
    }
    for (const effect of after.effects.filter(isLive)) {
      const { job, state, id } = effect;
      const stays = talk.includes(job.kind) || (changesOutside(job) && state.phase === "running");
      demand(2, stays || id >= before.nextId, `a ${job.kind} effect outlived a change of course`);
    }
  }

  return (sighting) => {
    const { posts, click, before, after } = sighting;
    checkPerson(sighting);
    for (const post of posts) {
      if (post.kind !== "closedHold") continue;
      const { hold, closure } = post;
      demand(2, !closed.has(hold.id), "a hold was closed twice");
      closed.add(hold.id);
      demand(
        2,
        closure.how !== "settled" || click?.hold.id === hold.id,
        "a hold was settled without a click",
      );
      const endsItself = ["questions", "greenGate", "quick"].includes(hold.subject.kind);
      demand(2, closure.how !== "done" || endsItself, "a decision was taken by nobody");
    }
    demand(2, !click || closed.has(click.hold.id), "a settled hold was left open");
    for (const { id } of after.holds) demand(2, !closed.has(id), "a closed hold is open again");
    for (const { id } of before.holds) {
      demand(2, closed.has(id) || after.holds.some((hold) => hold.id === id), "a hold vanished");
    }
    if (sighting.changedCourse) checkOutdated(sighting);
  };
}
