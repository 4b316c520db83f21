import type { Job } from "../../../../src/core/jobs.js";
import type { StepSpec } from "../../../../src/core/plan/plan.js";
import type { Channel } from "../../../../src/core/thread/channel.js";
import { type Check, demand, type Sighting } from "./sighting.js";

function repositoryOf(job: Job, { after }: Sighting): string | undefined {
  if (job.kind === "read") return undefined;
  if (job.kind === "act") return job.action.repository;
  return "repository" in job ? job.repository : after.base?.repository;
}

/**
 * Rule 8, as far as the core decides it: a task stays in its channel, and is offered and reaches only what
 * the operator grants there at that moment. Which addresses a tool may fetch is decided outside the core.
 */
export function checkReach(first: Channel): Check {
  /** As Slack last described it. It can be renamed or shared while the task runs. */
  let channel = first;

  function isGranted(grant: { channels: string[] } | undefined): boolean {
    const names = [channel.id, `#${channel.name}`, ...(channel.shared ? [] : ["*"])];
    return names.some((name) => grant?.channels.includes(name));
  }

  function checkStart(sighting: Sighting) {
    const { started, policy } = sighting;
    if (!started) return;
    const { job } = started;
    const repository = repositoryOf(job, sighting);
    if (repository !== undefined)
      demand(8, isGranted(policy.repositories[repository]), "a job reached a repository that is not granted");
    if (job.kind === "call")
      demand(
        8,
        isGranted(policy.connections[job.call.connection]),
        "a call reached a connection that is not granted",
      );
  }

  function checkOffers({ before, after, posts, policy, read }: Sighting) {
    const closed = posts.flatMap((post) => (post.kind === "closedHold" ? post.hold : []));
    const cards = [...after.holds, ...closed]
      .filter(({ id }) => id >= before.nextId)
      .map(({ subject }) => subject);
    const plans = [
      ...cards.flatMap((card) => (card.kind === "plan" ? card.plan : [])),
      ...posts.flatMap((post) => (post.kind === "growth" ? post.spec : [])),
    ];
    for (const name of plans.flatMap((plan) =>
      (read(plan) as { steps: StepSpec[] }).steps.flatMap(({ uses }) => uses),
    ))
      demand(
        8,
        isGranted(name === "web" ? policy.web : policy.connections[name]),
        `a step may use ${name}, which is not granted`,
      );
    for (const name of cards.flatMap((card) => (card.kind === "repository" ? card.repositories : [])))
      demand(8, isGranted(policy.repositories[name]), "a repository that is not granted was offered");
    for (const name of after.brief?.ref === before.brief?.ref ? [] : (after.brief?.actions ?? []))
      demand(
        8,
        isGranted(policy.repositories[policy.actions[name]?.repository ?? ""]),
        "a brief has an action that is not granted",
      );
  }

  return (sighting) => {
    const { answer, after } = sighting;
    if (answer?.job === "read") channel = answer.value.channel;
    demand(8, after.channel.id === first.id, "the task left its channel");
    checkStart(sighting);
    checkOffers(sighting);
  };
}
